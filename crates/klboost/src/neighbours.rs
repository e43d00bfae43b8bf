//! Grouping overlapping boxes, in time linear in their number.

use crate::Rect;

/// For boxes given strongest first, the index of each one's leader: the strongest earlier leader
/// that holds its centre and `absorbs` it, or else itself.
pub fn leaders(boxes: &[Rect], absorbs: impl Fn(&Rect, &Rect) -> bool) -> Vec<usize> {
    let mut grid = Grid::new(boxes);
    let lead = |(index, rect): (usize, &Rect)| {
        let centre = rect.centre();
        let holds = |leader: &Rect| {
            (leader.x..=leader.x + leader.width).contains(&centre.x)
                && (leader.y..=leader.y + leader.height).contains(&centre.y)
        };
        let near = grid.near(centre.x, centre.y);
        let leader =
            near.filter(|&other| holds(&boxes[other]) && absorbs(&boxes[other], rect)).min();
        leader.unwrap_or_else(|| {
            grid.insert(index, rect);
            index
        })
    };
    boxes.iter().enumerate().map(lead).collect()
}

/// Square cells, about as many as boxes, each with a linked list of the boxes that touch it.
struct Grid {
    cells_per_pixel: f32,
    columns: usize,
    rows: usize,
    heads: Vec<Option<u32>>,
    /// A box's index and the next link.
    links: Vec<(u32, Option<u32>)>,
}

impl Grid {
    fn new(boxes: &[Rect]) -> Self {
        let width = boxes.iter().map(|rect| rect.centre().x).fold(1.0, f32::max);
        let height = boxes.iter().map(|rect| rect.centre().y).fold(1.0, f32::max);
        let narrowest = boxes.iter().map(|rect| rect.width).fold(f32::MAX, f32::min);
        let cell = (width * height / boxes.len().max(1) as f32).sqrt().max(narrowest);
        let cells = |length: f32| ((length / cell) as usize).min(boxes.len()) + 1;
        let (columns, rows) = (cells(width), cells(height));
        let heads = vec![None; columns * rows];
        Self { cells_per_pixel: cell.recip(), columns, rows, heads, links: Vec::new() }
    }

    fn cell(&self, x: f32, y: f32) -> (usize, usize) {
        let index = |at: f32, count: usize| ((at * self.cells_per_pixel) as usize).min(count - 1);
        (index(x, self.columns), index(y, self.rows))
    }

    fn insert(&mut self, index: usize, rect: &Rect) {
        let (left, top) = self.cell(rect.x, rect.y);
        let (right, bottom) = self.cell(rect.x + rect.width, rect.y + rect.height);
        for row in top..=bottom {
            for head in &mut self.heads[row * self.columns..][left..=right] {
                let next = head.replace(self.links.len() as u32);
                self.links.push((index as u32, next));
            }
        }
    }

    fn near(&self, x: f32, y: f32) -> impl Iterator<Item = usize> {
        let (column, row) = self.cell(x, y);
        let follow = |link: Option<u32>| link.map(|link| self.links[link as usize]);
        let first = follow(self.heads[row * self.columns + column]);
        std::iter::successors(first, move |&(_, next)| follow(next))
            .map(|(index, _)| index as usize)
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_grid_agrees_with_comparing_all_pairs() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        // Above a half, each box holds the other's centre, so the plain rule needs no such test.
        let absorbs = |leader: &Rect, other: &Rect| leader.iou(other) > 0.5;
        for count in [0, 1, 30, 1500] {
            let mut any_box = |_| {
                let [x, y, size] =
                    [-40.0..300.0, -40.0..150.0, 3.0..7.0].map(|r| random.random_range(r));
                Rect { x, y, width: f32::exp2(size), height: 1.3 * f32::exp2(size) }
            };
            let boxes: Vec<Rect> = (0..count).map(&mut any_box).collect();
            let mut expected: Vec<usize> = Vec::new();
            for (index, rect) in boxes.iter().enumerate() {
                let leads =
                    |&other: &usize| expected[other] == other && absorbs(&boxes[other], rect);
                expected.push((0..index).find(leads).unwrap_or(index));
            }
            assert_eq!(leaders(&boxes, absorbs), expected);
        }
    }
}
