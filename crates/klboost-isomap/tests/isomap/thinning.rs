use std::collections::BTreeSet;

use klboost_isomap::{
    Block, Decision, Error, Keep, Matrix, Reason, Samples, Subset, Thinning, ThinningOptions,
    Verdict, thin,
};

use crate::shapes::{Rows, all_geodesics, blob, distance, matrix, on_threads, swiss_roll};

const IN_BLOCKS: ThinningOptions =
    ThinningOptions { neighbours: 6, graph_size: 400, block_size: 400, seed: 1 };

fn both_ways() -> [ThinningOptions; 2] {
    [ThinningOptions::default(), IN_BLOCKS]
}

fn decide(samples: &Matrix, options: &ThinningOptions, count: usize) -> Vec<Decision> {
    thin(samples, options).unwrap().decide(samples, Keep::Count(count))
}

fn with(verdict: Verdict, decisions: &[Decision]) -> Vec<usize> {
    (0..decisions.len()).filter(|&sample| decisions[sample].verdict == verdict).collect()
}

#[test]
fn each_removal_is_the_shortest_geodesic_between_standing_samples() {
    let samples = matrix(&blob(150, &[0.0; 6], 1.0, 1));
    let geodesics = all_geodesics(&samples, 6);
    let ranking = thin(&samples, &ThinningOptions::default()).unwrap();
    let mut checked = 0;
    for (place, &sample) in ranking.order().iter().enumerate() {
        let Reason::Crowded(removal) = ranking.reasons()[sample] else { continue };
        let standing = &ranking.order()[..=place];
        let pairs = standing.iter().flat_map(|&a| standing.iter().map(move |&b| (a, b)));
        let lengths = pairs.filter(|(a, b)| a != b).map(|(a, b)| geodesics[a][b]);
        let shortest = lengths.fold(f32::INFINITY, f32::min);
        assert!((removal.distance - shortest).abs() < 1e-4 && standing.contains(&removal.heir));
        assert!((geodesics[sample][removal.heir] - shortest).abs() < 1e-4);
        checked += 1;
    }
    assert!(checked > 140);

    let kept = ranking.kept(Keep::MinDistance(3.0));
    assert!((10..100).contains(&kept.len()));
    assert!(kept.iter().all(|&a| kept.iter().all(|&b| a == b || geodesics[a][b] >= 3.0)));
}

#[test]
fn subsets_nest_and_every_sample_names_its_nearest_kept() {
    let (roll, _) = swiss_roll(1500, 2);
    for options in both_ways() {
        let [few, many] = [100, 900].map(|count| decide(&roll, &options, count));
        let kept = with(Verdict::Keep, &few);
        assert_eq!((kept.len(), with(Verdict::Keep, &many).len()), (100, 900));
        assert!(few.iter().map(|own| own.rank).collect::<BTreeSet<_>>().into_iter().eq(1..=1500));
        for ((own, later), row) in few.iter().zip(&many).zip(roll.rows()) {
            assert_eq!((own.rank, own.verdict == Verdict::Keep), (later.rank, own.rank <= 100));
            let to = |other: &usize| distance(row, roll.row(*other));
            let least = kept.iter().map(to).fold(f32::INFINITY, f32::min);
            assert!(kept.contains(&own.nearest_kept) && (own.distance - least).abs() < 1e-4);
            assert!((to(&own.nearest_kept) - least).abs() < 1e-4);
        }
    }
}

#[test]
fn a_crowd_gets_no_more_than_its_room() {
    let samples = matrix(&[blob(1000, &[0.0; 2], 1.0, 3), blob(3000, &[0.5; 2], 0.05, 4)].concat());
    for options in both_ways() {
        let kept = with(Verdict::Keep, &decide(&samples, &options, 200));
        assert!(kept.iter().filter(|&&sample| sample >= 1000).count() < 10);
    }
}

#[test]
fn one_of_each_group_of_copies_survives() {
    let originals = blob(2500, &[0.0; 40], 1.0, 5);
    let (mut rows, mut groups): (Rows, Vec<usize>) = (originals.clone(), (0..2500).collect());
    for group in 0..600 {
        let size = if group == 0 { 700 } else { 1 + group % 9 };
        rows.extend(blob(size, &originals[group], [0.02, 0.0][group % 2], group as u64));
        groups.extend(vec![group; size]);
    }
    for options in both_ways() {
        let decisions = decide(&matrix(&rows), &options, 2500);
        assert_eq!(with(Verdict::Keep, &decisions), Vec::from_iter(0..2500));
        assert!(decisions.iter().zip(&groups).all(|(own, &group)| own.nearest_kept == group));
    }
}

#[test]
fn strays_are_outliers_and_clusters_are_not() {
    let place = |axis: usize, far: f32| {
        Vec::from_iter((0..12).map(|own| if own == axis { far } else { 0.0 }))
    };
    let strays = [blob(1, &place(0, 60.0), 1.0, 6), blob(9, &place(1, 60.0), 1.0, 7)].concat();
    let copies = blob(8, &place(2, 60.0), 0.001, 8);
    let clusters = [(2000, 0.0, 1.0), (300, 100.0, 4.0), (60, -100.0, 1.0)]
        .map(|(count, far, deviation)| blob(count, &place(3, far), deviation, count as u64));
    let samples = matrix(&[strays, copies, clusters.concat()].concat());
    for options in both_ways() {
        let decisions = decide(&samples, &options, 500);
        let (outliers, kept) =
            (with(Verdict::Outlier, &decisions), with(Verdict::Keep, &decisions));
        assert_eq!(outliers[..10], Vec::from_iter(0..10));
        assert!(outliers.len() < 14, "{outliers:?}");
        assert_eq!(kept.iter().filter(|&&sample| sample < 18).count(), 1);
        assert!(kept.iter().any(|&sample| sample >= 2318));
    }
}

#[test]
fn tiny_and_constant_sets_are_thinned() {
    for count in 1..12 {
        for deviation in [0.0, 1.0] {
            let samples = matrix(&blob(count, &[1.0; 3], deviation, 9));
            for wanted in [1, 3, 100] {
                let decisions = decide(&samples, &ThinningOptions::default(), wanted);
                assert_eq!(with(Verdict::Keep, &decisions).len(), wanted.min(count));
            }
        }
    }
}

#[test]
fn threads_change_nothing() {
    let samples = matrix(&blob(4500, &[0.0; 40], 1.0, 10));
    for options in both_ways() {
        let [one, three] = [1, 3].map(|count| on_threads(count, || decide(&samples, &options, 99)));
        assert_eq!(one, three);
    }
}

#[test]
fn results_in_the_wrong_order_are_refused() {
    let samples = matrix(&blob(1000, &[0.0; 3], 1.0, 11));
    let mut thinning = Thinning::new(&samples, &IN_BLOCKS).unwrap();
    let result = |block: &Block| block.thin(&Subset { of: &samples, members: &block.members });
    let reversed = thinning.blocks().iter().rev().map(result).collect::<Result<_, _>>().unwrap();
    assert_eq!(thinning.merge(reversed), Err(Error::WrongBlock));
    assert_eq!(thinning.finish(&samples), thin(&samples, &IN_BLOCKS));
}

#[test]
fn a_large_set_finds_its_nearest_kept_among_the_likeliest() {
    let samples = matrix(&blob(66_000, &[0.0; 3], 1.0, 12));
    let decisions = decide(&samples, &ThinningOptions::default(), 30_000);
    let kept = with(Verdict::Keep, &decisions);
    let is_nearest = |sample: &usize| {
        let to = |other: usize| distance(samples.row(*sample), samples.row(other));
        let least = to(decisions[*sample].nearest_kept);
        assert!((least - decisions[*sample].distance).abs() < 1e-5);
        kept.iter().all(|&other| to(other) >= least)
    };
    assert!((0..samples.count()).step_by(330).filter(is_nearest).count() >= 190);
}

#[test]
fn a_sample_at_the_centre_of_all_does_not_hold_strays_in() {
    let (mut centre, zero) = (vec![0.0; 200], vec![vec![0.0; 200]]);
    centre[0] = 14.0;
    let strays = blob(5, &zero[0], 1.0, 13);
    let samples = matrix(&[strays, zero, blob(500, &centre, 0.5, 14)].concat());
    let outliers = with(Verdict::Outlier, &decide(&samples, &ThinningOptions::default(), 100));
    assert_eq!(outliers, Vec::from_iter(0..6));
}
