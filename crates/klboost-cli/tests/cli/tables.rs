//! `fit`, `predict` and `inspect` on tables.

use crate::scratch::Scratch;

/// A parcel goes by `air` if it is urgent, or else by `road` if it is light and by `sea` if not.
fn parcels(row: impl Fn(usize, &str, &str, &str) -> String) -> String {
    let line = |id: usize| {
        let (kilos, service) = (id * 37 % 100, ["urgent", "plain", "cheap"][id % 3]);
        let route = match (service, kilos) {
            ("urgent", _) => "=air",
            (_, ..50) => "road",
            _ => "sea",
        };
        let kilos = if id % 30 == 3 { "?".into() } else { kilos.to_string() };
        row(id, &kilos, service, route) + "\n"
    };
    (0..300).map(line).collect()
}

fn fitted() -> Scratch {
    let scratch = Scratch::with_blanks(&[]);
    let rows = parcels(|id, kilos, service, route| format!("{route},p{id},{kilos},{service}"));
    let rows = rows.replace("sea,p299,", "Sea,p299,");
    scratch.write("parcels.csv", format!("route,id,<kilos>,service\n{rows},p300,1,plain\n"));
    let printed = scratch.run("fit parcels.csv --target route --max-features 60 -o m.klb", 0);
    assert!(printed.stdout.contains("=air (100), road (100), sea (100)"), "{}", printed.stdout);
    assert!(
        printed.stderr.contains("route is missing in 1")
            && printed.stderr.contains("id is not used")
    );
    scratch
}

fn predictions(csv: &str) -> Vec<&str> {
    csv.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect()
}

#[test]
fn columns_are_matched_by_name_in_any_order_and_dialect() {
    let scratch = fitted();
    scratch.write(
        "new.csv",
        "Service;note;<KILOS>;id\r\ncheap;x;80,5;a\r\nplain;y;10;b\r\nURGENT;z;;c\r\nodd;;9;d",
    );
    let printed = scratch.run("predict m.klb new.csv", 0);
    assert!(printed.stdout.starts_with("prediction,p_=air,p_road,p_sea\n"));
    assert_eq!(predictions(&printed.stdout)[..3], ["sea", "road", "'=air"]);
    assert!(printed.stderr.contains("such as \"odd\", in 1 of the rows"));
    for row in printed.stdout.lines().skip(1) {
        let total: f64 = row.split(',').skip(1).map(|cell| cell.parse::<f64>().unwrap()).sum();
        assert!((total - 1.0).abs() < 1e-6);
    }
}

#[test]
fn unnamed_columns_are_matched_by_place_with_or_without_the_target() {
    let scratch = Scratch::with_blanks(&[]);
    scratch
        .write("all.csv", parcels(|_, kilos, service, route| format!("{route},{kilos},{service}")));
    scratch.write("bare.csv", parcels(|_, kilos, service, _| format!("{kilos},{service}")));
    scratch.run("fit all.csv --target 1 --max-features 30 --threads 1 -o one.klb", 0);
    scratch.run("fit all.csv --target 1 --max-features 30 --threads 3 -o three.klb", 0);
    let with_target = scratch.run("predict one.klb all.csv", 0).stdout;
    assert_eq!(with_target, scratch.run("predict three.klb bare.csv", 0).stdout);
    assert_eq!(predictions(&with_target)[..3], ["'=air", "road", "sea"]);
}

#[test]
fn wrong_calls_name_their_cause() {
    let scratch = fitted();
    scratch.write("short.csv", "id,<kilos>\na,1\n");
    scratch.write("worded.csv", "id,<kilos>,service\na,1,plain\nb,heavy,plain\n");
    scratch.write("wide.csv", "1,2,3,4,5\n");
    scratch.write("face.klb", klboost::Model::face().to_bytes());
    for (call, cause) in [
        ("predict m.klb short.csv", "no column \"service\""),
        ("predict m.klb worded.csv", "worded.csv:3: <kilos> is \"heavy\""),
        ("predict m.klb wide.csv", "5 columns that cannot be matched"),
        ("predict face.klb parcels.csv", "this is a detector"),
        ("detect . --model m.klb", "this is a model for tables"),
        ("fit parcels.csv --target id -o n.klb", "301 different values"),
        ("fit parcels.csv --target price -o n.klb", "no column \"price\""),
        ("fit parcels.csv -o parcels.csv", "this is an input"),
    ] {
        let message = scratch.run(call, 2).stderr;
        assert!(message.contains(cause), "{call}: {message}");
    }
}

#[test]
fn inspect_lists_and_draws_the_features() {
    let scratch = fitted();
    let listed = scratch.run("inspect m.klb --report m.html", 0).stdout;
    assert!(listed.contains("service = urgent"), "{listed}");
    let page = scratch.text("m.html");
    assert!(page.contains("<svg") && page.contains("&lt;kilos&gt;") && !page.contains("<kilos>"));
}
