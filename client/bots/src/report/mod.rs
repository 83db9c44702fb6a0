//! What a run has found: as text, as JSON through `serde`, and as a page.

mod page;
mod plot;
mod text;

use serde::Serialize;

use crate::ramp::Ramp;
use crate::summary::{Sample, Summary};
use crate::thresholds::Verdict;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub address: String,
    pub level: Option<String>,
    /// What the bots did to their own link, as flags. It is empty if nothing.
    pub link: String,
    /// In a ramp, this and the thresholds are those of the largest step that held.
    #[serde(flatten)]
    pub summary: Summary,
    pub passed: bool,
    pub interrupted: bool,
    /// Each reason for an exit status of 1.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    pub thresholds: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ramp: Option<Ramp>,
    pub series: Vec<Sample>,
}
