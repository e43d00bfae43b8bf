//! The `fit` job: from a table's file to a model's.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::{Column, FileError, Header, Reading, TableFile, write_whole};
use klboost_learn::tabular::{self, FitOptions, TableError, TableModel, Target, Validation};

use super::values_of;
use crate::workers::own_pool;
use crate::{JobError, Progress, check_output, thread_count};

/// Learns to predict one column of a table from the others.
///
/// A column is given by its name, or by its number from 1.
#[derive(Clone, Debug, Default)]
pub struct FitJob {
    /// CSV or `.npy`.
    pub table: PathBuf,
    /// Whether its first row names the columns.
    pub header: Header,
    /// The column to predict. By default, the last.
    pub target: Option<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns that hold categories, though they look like numbers.
    pub categorical: Vec<String>,
    /// The most features for each class.
    pub max_features: Option<usize>,
    /// Seeds the draws of rows and columns.
    pub seed: u64,
    /// By default, one a core.
    pub threads: Option<NonZeroUsize>,
    /// The model file to write.
    pub output: PathBuf,
}

/// What a [`FitJob`] did.
#[derive(Clone, Debug)]
pub struct FitSummary {
    /// The model that was written.
    pub model: TableModel,
    /// The rows of each of its classes.
    pub class_counts: Vec<usize>,
    /// How it did on rows that were held out.
    pub validation: Validation,
}

impl FitJob {
    /// Fits the model and writes it. `progress` hears of rows and columns that are left out.
    ///
    /// # Errors
    /// If the table cannot be read or learnt from, or the model cannot be written.
    pub fn run(&self, progress: &mut dyn Progress) -> Result<FitSummary, JobError> {
        check_output(&self.output, [&self.table])?;
        let (mut names, mut columns) = self.read()?;
        let mut warn = |message: String| progress.warn(&FileError::new(&self.table, message));
        let (Some(name), Some(Column::Categories { names: spellings, codes })) =
            (names.pop(), columns.pop())
        else {
            unreachable!("the target is read last, as categories")
        };
        let unlabelled = codes.iter().filter(|code| code.is_none()).count();
        if unlabelled > 0 {
            warn(format!("{name} is missing in {unlabelled} of the rows, which are left out"));
            columns.iter_mut().for_each(|column| keep_labelled(column, &codes));
        }
        let (classes, labels) = sort_classes(&spellings, &codes);
        let inputs: Vec<_> = (names.iter().zip(&columns))
            .map(|(name, column)| tabular::Column { name, values: values_of(column) })
            .collect();
        let target = Target { name: &name, classes: &classes, labels: &labels };
        let options = FitOptions { max_features: self.max_features, seed: self.seed };
        let fitted = own_pool(thread_count(self.threads))?
            .install(|| TableModel::fit(&inputs, &target, &options));
        let (model, validation) = fitted.map_err(|error| self.explain(&error, &name))?;

        for input in model.inputs().iter().filter(|input| !input.is_informative()) {
            warn(format!(
                "{} is not used: it is constant, or text that hardly repeats",
                input.name()
            ));
        }
        write_whole(&self.output, &model.to_bytes()).map_err(JobError::Stopped)?;
        let mut class_counts = vec![0; classes.len()];
        labels.iter().for_each(|&label| class_counts[label as usize] += 1);
        Ok(FitSummary { model, class_counts, validation })
    }

    /// The names and the values of the columns in use. The target comes last.
    fn read(&self) -> Result<(Vec<String>, Vec<Column>), FileError> {
        let table = TableFile::open(&self.table, self.header)?;
        let find = |given: &String| {
            let numbered = given.parse().ok().filter(|number| (1..=table.width()).contains(number));
            table.find(given).or_else(|error| numbered.map(|number| number - 1).ok_or(error))
        };
        let find_all = |given: &[String]| given.iter().map(find).collect::<Result<Vec<_>, _>>();
        let target = self.target.as_ref().map_or(Ok(table.width() - 1), find)?;
        let (ignored, categorical) = (find_all(&self.ignore)?, find_all(&self.categorical)?);

        let mut wanted = Vec::new();
        for place in
            table.data_columns().filter(|place| *place != target && !ignored.contains(place))
        {
            // Predicting will look for it by name.
            table.find(&table.name(place))?;
            let reading =
                if categorical.contains(&place) { Reading::Categories } else { Reading::Detect };
            wanted.push((place, reading));
        }
        wanted.push((target, Reading::Categories));
        Ok((wanted.iter().map(|&(place, _)| table.name(place)).collect(), table.read(&wanted)?))
    }

    fn explain(&self, error: &TableError, target: &str) -> FileError {
        let about_target = matches!(error, TableError::OneClass | TableError::TooManyClasses(_));
        let hint = format!("; the target is \"{target}\", and --target chooses another");
        FileError::new(&self.table, format!("{error}{}", if about_target { &hint } else { "" }))
    }
}

fn keep_labelled(column: &mut Column, labels: &[Option<u32>]) {
    let mut labelled = labels.iter().map(Option::is_some);
    match column {
        Column::Numbers(numbers) => numbers.retain(|_| labelled.next() == Some(true)),
        Column::Categories { codes, .. } => codes.retain(|_| labelled.next() == Some(true)),
    }
}

/// The classes in order, and each labelled row's. If all are numbers, `1` and `1.0` are one class.
fn sort_classes(spellings: &[String], codes: &[Option<u32>]) -> (Vec<String>, Vec<u32>) {
    let numbers: Option<Vec<f64>> =
        spellings.iter().map(|spelling| spelling.parse().ok()).collect();
    let compare = |a: &usize, b: &usize| match &numbers {
        Some(numbers) => numbers[*a].total_cmp(&numbers[*b]),
        None => spellings[*a].cmp(&spellings[*b]),
    };
    let mut order: Vec<usize> = (0..spellings.len()).collect();
    order.sort_by(compare);
    order.dedup_by(|a, b| compare(a, b).is_eq());
    let class_of = |&code: &u32| {
        order.partition_point(|class| compare(class, &(code as usize)).is_lt()) as u32
    };
    let labels = codes.iter().flatten().map(class_of).collect();
    (order.into_iter().map(|class| spellings[class].clone()).collect(), labels)
}
