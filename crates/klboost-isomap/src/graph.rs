//! The neighbour graph (the paper's 2.1), whose shortest paths stand in for geodesics.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use petgraph::unionfind::UnionFind;

use crate::neighbours::{Index, Link};
use crate::{Matrix, Samples};

/// A connected, undirected graph.
pub(crate) struct Graph {
    /// Each sample's links, shortest first.
    pub links: Vec<Vec<Link>>,
    /// Each sample's distance to the farthest of its own neighbours: small where samples crowd.
    pub reach: Vec<f32>,
    /// The number of parts that it fell into before they were bridged.
    pub parts: usize,
}

impl Graph {
    /// Links each sample with its nearest others, and bridges the gaps between separate parts.
    pub fn new(rows: &Matrix, neighbours: usize) -> Self {
        let index = Index::new(rows);
        let nearest = index.among_themselves(neighbours);
        let reach = nearest.iter().map(|own| own.last().map_or(0.0, |link| link.length)).collect();
        let mut graph = Self { links: vec![Vec::new(); rows.count()], reach, parts: 1 };
        graph.add((0..).zip(nearest));
        let mut parts = graph.parts_without(|_, _| false);
        graph.parts = parts.len();
        while parts.len() > 1 {
            graph.add(bridges(rows, &index, parts, neighbours));
            parts = graph.parts_without(|_, _| false);
        }
        graph
    }

    fn add(&mut self, lists: impl Iterator<Item = (usize, Vec<Link>)>) {
        for (from, list) in lists {
            list.iter().for_each(|&link| self.links[link.to].push(Link { to: from, ..link }));
            self.links[from].extend(list);
        }
        for list in &mut self.links {
            list.sort_unstable_by_key(|link| (link.length.to_bits(), link.to));
            list.dedup();
        }
    }

    /// The connected parts that remain once some links are cut, the largest last.
    pub fn parts_without(&self, is_cut: impl Fn(usize, Link) -> bool) -> Vec<Vec<usize>> {
        let mut sets = UnionFind::new(self.links.len());
        for (from, list) in self.links.iter().enumerate() {
            for link in list.iter().filter(|&&link| !is_cut(from, link)) {
                sets.union(from, link.to);
            }
        }
        let mut parts = BTreeMap::<usize, Vec<usize>>::new();
        for (member, label) in sets.into_labeling().into_iter().enumerate() {
            parts.entry(label).or_default().push(member);
        }
        let mut parts: Vec<_> = parts.into_values().collect();
        parts.sort_by_key(Vec::len);
        parts
    }
}

/// Links that leave each part but the largest. They start from its shore: the member nearest to
/// the outsider that is nearest to some member.
fn bridges(
    rows: &Matrix,
    index: &Index,
    mut parts: Vec<Vec<usize>>,
    neighbours: usize,
) -> impl Iterator<Item = (usize, Vec<Link>)> + use<> {
    parts.pop();
    let mut part_of = vec![None; rows.count()];
    for (number, part) in parts.iter().enumerate() {
        part.iter().for_each(|&member| part_of[member] = Some(number));
    }
    let search = |queries: &[usize], wanted, inside: bool| {
        let admits = |part, candidate: usize| (part_of[candidate] == Some(part)) == inside;
        index.nearest(&Matrix::gather(rows, queries), wanted, &admits)
    };
    let nearest = |queries: &[usize], inside| -> Vec<usize> {
        search(queries, 1, inside).iter().map(|found| found[0].to).collect()
    };
    let members: Vec<_> = parts.iter().map(|part| part[0]).collect();
    let shores = nearest(&nearest(&members, false), true);
    let links = search(&shores, neighbours, false);
    shores.into_iter().zip(links)
}

/// Dijkstra's search, with memory that is reused so that a short search costs little.
pub(crate) struct Explorer<'a> {
    graph: &'a Graph,
    distances: Vec<f32>,
    touched: Vec<usize>,
    /// The bits of distances, which are not negative, sort as the distances do.
    frontier: BinaryHeap<Reverse<(u32, usize)>>,
}

impl<'a> Explorer<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let distances = vec![f32::INFINITY; graph.links.len()];
        Self { graph, distances, touched: Vec::new(), frontier: BinaryHeap::new() }
    }

    /// The goal, other than `start`, with the shortest geodesic from `start`.
    pub fn nearest(&mut self, start: usize, is_goal: impl Fn(usize) -> bool) -> Option<Link> {
        self.touched.drain(..).for_each(|node| self.distances[node] = f32::INFINITY);
        self.frontier.clear();
        self.reach(start, 0.0);
        let (mut goal, mut bound) = (None, f32::INFINITY);
        while let Some(Reverse((bits, node))) = self.frontier.pop() {
            let distance = f32::from_bits(bits);
            if distance >= bound {
                break;
            } else if distance > self.distances[node] {
                continue;
            }
            for link in &self.graph.links[node] {
                let length = distance + link.length;
                if length >= bound {
                    break;
                } else if link.to != start && is_goal(link.to) {
                    (goal, bound) = (Some(link.to), length);
                } else if length < self.distances[link.to] {
                    self.reach(link.to, length);
                }
            }
        }
        goal.map(|to| Link { to, length: bound })
    }

    /// Every sample's geodesic distance from `start`.
    pub fn distances_from(&mut self, start: usize) -> &[f32] {
        self.nearest(start, |_| false);
        &self.distances
    }

    fn reach(&mut self, node: usize, distance: f32) {
        self.distances[node] = distance;
        self.touched.push(node);
        self.frontier.push(Reverse((distance.to_bits(), node)));
    }
}
