//! Outliers, which the paper does not define. Here they are the small parts that fall off the graph
//! once its unusually long links are cut.

use crate::graph::Graph;
use crate::neighbours::Link;
use crate::statistics::quantile;

/// A long link passes Tukey's fence: so many interquartile ranges above the upper quartile of reach.
const FENCE: f32 = 1.5;
/// It is also this many times the usual reach around one of its ends. In a sparse cluster, where
/// that reach is itself past the fence, it takes more, or the cluster would lose its fringe.
const STRETCH: f32 = 1.2;
const SPARSE_STRETCH: f32 = 1.6;
/// A small part has at most this many samples, and at most this share of all.
const SMALL_COUNT: usize = 20;
const SMALL_SHARE: f32 = 0.03;
/// A part whose reach is below this share of the usual is a group of copies, of which one survives.
const TIGHT: f32 = 0.2;
/// If more than this share of the samples is isolated, that is simply how they lie.
const MAX_SHARE: f32 = 0.1;

/// `weights` tells how many samples each node stands for.
pub(super) fn isolated(graph: &Graph, weights: &[usize]) -> Vec<usize> {
    let reach = &graph.reach;
    let [lower, usual, upper] = [0.25, 0.5, 0.75].map(|share| quantile(reach.clone(), share));
    let fence = upper + FENCE * (upper - lower);
    let longest = |node: usize| {
        let nearest = graph.links[node].iter().take_while(|link| link.length <= reach[node]);
        let around = quantile(nearest.map(|link| reach[link.to]), 0.5);
        around * if around > fence { SPARSE_STRETCH } else { STRETCH }
    };
    let is_long = |from: usize, Link { to, length }| {
        length > fence && length > longest(from).min(longest(to))
    };
    let weight = |part: &[usize]| part.iter().map(|&member| weights[member]).sum::<usize>();
    let total = weights.iter().sum::<usize>() as f32;
    let small = ((SMALL_SHARE * total) as usize).clamp(1, SMALL_COUNT);
    let is_tight = |part: &[usize]| part.iter().all(|&member| reach[member] < TIGHT * usual);

    let mut parts = graph.parts_without(is_long);
    parts.pop();
    parts.retain(|part| weight(part) <= small && !is_tight(part));
    let isolated = parts.concat();
    if weight(&isolated) as f32 <= MAX_SHARE * total { isolated } else { Vec::new() }
}
