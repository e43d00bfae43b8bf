//! CSV tables as people save them, and `.npy` as NumPy writes it.

use klboost_files::{Column, FileError, Header, Matrix, Reading, TableFile};
use proptest::prelude::*;
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

/// The names and the columns, as text so that missing values compare equal.
fn read(content: impl AsRef<[u8]>) -> Result<String, FileError> {
    let file = file(content);
    let table = TableFile::open(file.path(), Header::Detect)?;
    let wanted: Vec<_> = table.data_columns().map(|place| (place, Reading::Detect)).collect();
    let show = |(column, place)| match column {
        Column::Numbers(numbers) => format!("{}{numbers:?}", table.name(place)),
        Column::Categories { names, codes } => {
            let name = |code: &Option<u32>| code.map_or("?", |code| &names[code as usize]);
            format!(
                "{}({})",
                table.name(place),
                codes.iter().map(name).collect::<Vec<_>>().join(" ")
            )
        }
    };
    Ok(table.read(&wanted)?.into_iter().zip(table.data_columns()).map(show).collect())
}

fn npy(description: &str, fortran_order: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{description}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n"
    );
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), values]
        .concat()
}

fn rows_of(content: &[u8]) -> Result<Vec<f32>, FileError> {
    let file = file(content);
    let matrix = Matrix::open(file.path(), Header::Detect)?;
    let mut values = vec![0.0; matrix.rows() * matrix.columns()];
    values.chunks_mut(matrix.columns()).enumerate().for_each(|(row, to)| matrix.copy_row(row, to));
    Ok(values)
}

#[test]
fn dialects_read_as_the_clean_table() {
    for saved in [
        "size,kind,y\n1.5,a,1\n,b,-1\n2,,1\n",
        "\u{feff}size;kind;y\r\n1,5;a;1\r\n?;b;-1\r\n;;\r\n2;NA;1",
        "Loans in May,,\n\nsize, kind, y\n1.5, \"a\", '1'\nNaN, b, '-1'\n2, ?, '1'\n",
        "size\tkind\ty\t\n1.5\ta\t1\t\nsize\tkind\ty\t\n-\tb\t-1\t\n2\t\t1\t\n",
        ",size,kind,y\n0,1.5,a,1\n1,,b,-1\n2,2,,1\n",
        "size kind y\n1.5 a 1\nnan b -1\n2 ? 1\n",
    ] {
        assert_eq!(read(saved).unwrap(), "size[1.5, NaN, 2.0]kind(a b ?)y[1.0, -1.0, 1.0]");
    }
}

#[test]
fn a_header_is_a_row_unlike_the_rest() {
    assert_eq!(read("1,5;a\n2,5;b\n").unwrap(), "column 1[1.5, 2.5]column 2(a b)");
    assert_eq!(read("a,x\nb,x\na,y\n").unwrap(), "column 1(a b a)column 2(x x y)");
    assert_eq!(read("p,q\na,x\nb,x\n").unwrap(), "p(a b)q(x x)");
    assert_eq!(read("0,1,2\n.5,1,1\n").unwrap(), "0[0.5]1[1.0]2[1.0]");
    assert_eq!(read("?,1\n2,3\n").unwrap(), "column 1[NaN, 2.0]column 2[1.0, 3.0]");
}

#[test]
fn faults_are_named_with_their_line() {
    let measured: String = (0..30).map(|row| format!("{row},1\n")).collect();
    for (saved, expected) in [
        (format!("kg,y\n{measured}7 kg,1\n"), ":32: kg is \"7 kg\", which is not a plain number"),
        ("a,b,c\r\n\r\n1,2,3\r\n1,2\r\n".into(), ":4: 2 cells, where the table has 3"),
        ("a,b\n1,2\n1,2,3\n".into(), ":3: more cells"),
        ("a;b\n1,234;2\n".into(), ":2: \"1,234\" may be a fraction or thousands"),
        (String::new(), "the table is empty"),
    ] {
        let message = read(saved).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn every_type_and_order_gives_the_same_rows() {
    let counted: Vec<f32> = (0..12u8).map(f32::from).collect();
    let bytes = |write: fn(f32) -> Vec<u8>| counted.iter().flat_map(|&v| write(v)).collect();
    let arrays: [(_, _, Vec<u8>); 6] = [
        ("<f4", "False", bytes(|value| value.to_le_bytes().into())),
        (">f4", "False", bytes(|value| value.to_be_bytes().into())),
        ("<f8", "False", bytes(|value| f64::from(value).to_le_bytes().into())),
        ("<f2", "False", bytes(|value| half::f16::from_f32(value).to_le_bytes().into())),
        ("|u1", "False", bytes(|value| vec![value as u8])),
        // np.arange(12).reshape(2, 2, 3).ravel("F")
        ("|u1", "True", vec![0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11]),
    ];
    for (description, order, values) in arrays {
        assert_eq!(rows_of(&npy(description, order, "(2, 2, 3)", &values)).unwrap(), counted);
    }
    assert_eq!(read(npy("<i2", "False", "(1,)", &[254, 255])).unwrap(), "column 1[-2.0]");
}

#[test]
fn arrays_that_are_cut_or_not_of_numbers_are_refused() {
    let fault = |array: Vec<u8>| rows_of(&array).unwrap_err().to_string();
    assert!(fault(npy("<f4", "False", "(2, 2)", &[0; 15])).contains("cut short"));
    assert!(fault(npy("<f4", "False", "(4294967296, 4294967296)", &[])).contains("cut short"));
    assert!(fault(npy("|O", "False", "(1,)", &[0; 8])).contains("plain numbers"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_gives_equally_long_columns_or_an_error(text in "[a1é,;\t\"' .?\r\n]{0,60}") {
        let file = file(text);
        let Ok(table) = TableFile::open(file.path(), Header::Detect) else { return Ok(()) };
        let wanted: Vec<_> = (0..table.width()).map(|place| (place, Reading::Detect)).collect();
        let length = |column: &Column| match column {
            Column::Numbers(numbers) => numbers.len(),
            Column::Categories { codes, .. } => codes.len(),
        };
        let columns = table.read(&wanted).unwrap_or_default();
        prop_assert!(columns.iter().all(|column| length(column) == length(&columns[0])));
    }
}
