//! Shortest paths from many sources.
//!
//! Dijkstra's search spends its time in a heap, one source at a time. Bellman and Ford's needs no
//! heap, so sixteen sources share each vector instruction; and it ends after few sweeps if they run
//! through the graph from end to end and back, like those of a distance transform.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::Matrix;
use crate::graph::{Explorer, Graph};

const LANES: usize = 16;

/// A row for each of `sources`, with its geodesic distance to every node.
pub(super) fn from(graph: &Graph, sources: &[usize]) -> Matrix {
    let swept = Swept::new(graph);
    let count = graph.links.len();
    let mut geodesics = Matrix::zeros(sources.len(), count);
    let batches = geodesics.values.par_chunks_mut(LANES * count).zip(sources.par_chunks(LANES));
    batches.for_each(|(rows, sources)| {
        let distances = dispatch!(Level::new(), simd => swept.distances(simd, sources));
        for (lane, row) in rows.chunks_exact_mut(count).enumerate() {
            row.iter_mut().zip(&swept.places).for_each(|(to, &at)| *to = distances[at].0[lane]);
        }
    });
    geodesics
}

/// One node's distances from sixteen sources, in one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Distances([f32; LANES]);

/// The graph with its nodes renumbered by their distance from one end of it.
struct Swept {
    /// Each node's new number.
    places: Vec<usize>,
    links: Vec<Vec<(u32, f32)>>,
}

impl Swept {
    fn new(graph: &Graph) -> Self {
        let mut explorer = Explorer::new(graph);
        let mut outwards_from = |start| {
            let distances = explorer.distances_from(start);
            let mut order: Vec<_> = (0..distances.len()).collect();
            order.sort_by_key(|&node| distances[node].to_bits());
            order
        };
        let end = outwards_from(0)[graph.links.len() - 1];
        let order = outwards_from(end);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        let renumbered = |&node: &usize| {
            graph.links[node].iter().map(|link| (places[link.to] as u32, link.length)).collect()
        };
        Self { links: order.iter().map(renumbered).collect(), places }
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, sources: &[usize]) -> Vec<Distances> {
        let count = self.links.len();
        let mut distances = vec![Distances([f32::INFINITY; LANES]); count];
        // A node is stale if a neighbour has come nearer since it last looked.
        let mut stale = vec![true; count];
        for (lane, &source) in sources.iter().enumerate() {
            distances[self.places[source]].0[lane] = 0.0;
        }
        let mut backwards = false;
        while stale.contains(&true) {
            for step in 0..count {
                let node = if backwards { count - 1 - step } else { step };
                if !std::mem::take(&mut stale[node]) {
                    continue;
                }
                let old = f32x16::load_array_ref(simd, &distances[node].0);
                let mut new = old;
                for &(to, length) in &self.links[node] {
                    new = new.min(f32x16::load_array_ref(simd, &distances[to as usize].0) + length);
                }
                if new.simd_lt(old).any_true() {
                    distances[node].0 = new.to_array();
                    self.links[node].iter().for_each(|&(to, _)| stale[to as usize] = true);
                }
            }
            backwards = !backwards;
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeps_give_the_very_distances_of_dijkstra() {
        let values = (0..1500_u32).map(|step| ((step * step % 1009) as f32).sin()).collect();
        let graph = Graph::new(&Matrix::new(values, 3).unwrap(), 3);
        let sources: Vec<_> = (0..500).step_by(13).collect();
        let mut explorer = Explorer::new(&graph);
        for (row, &source) in from(&graph, &sources).rows().zip(&sources) {
            assert_eq!(row, explorer.distances_from(source));
            assert!(row.iter().all(|distance| distance.is_finite()));
        }
    }
}
