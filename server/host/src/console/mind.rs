//! What `inspect` adds for an AI with a brain: its running branch, blackboard and last query.

use glam::Vec3;
use ravelin_shared::content::Content;
use ravelin_shared::content::brain::Flag;
use ravelin_shared::ids::ActorId;
use ravelin_simulation::{Mark, Subject, Thoughts, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(Serialize)]
pub struct Mind {
    #[serde(skip)]
    pub state: String,
    branch: Vec<String>,
    /// By the words that a brain's file uses.
    blackboard: Map<String, Value>,
    query: Option<Query>,
}

#[derive(Serialize)]
struct Query {
    id: String,
    candidates: Vec<Candidate>,
}

#[derive(Serialize)]
struct Candidate {
    #[serde(flatten)]
    spot: Spot,
    score: f32,
    chosen: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped_by: Option<String>,
}

#[derive(Serialize)]
struct Spot {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    position: Vec3,
}

impl Mind {
    pub fn new(
        thoughts: Thoughts,
        content: &Content,
        name_of: impl Fn(ActorId) -> Option<String>,
    ) -> Mind {
        let spot = |mark: Mark| {
            let name = match mark.subject {
                Subject::Character(id, _) | Subject::Item(id) => name_of(id),
                Subject::Place => None,
            };
            Spot { name, position: mark.hull.feet }
        };
        let marks =
            thoughts.marks.iter().map(|(key, mark)| (format!("{key:?}"), json!(spot(*mark))));
        let flags =
            Flag::ALL.map(|flag| (format!("{flag:?}"), thoughts.flags.contains(&flag).into()));
        let quiet = thoughts.quiet.map(|quiet| quiet.seconds());
        let numbers = [("Health".into(), json!(thoughts.health)), ("Quiet".into(), json!(quiet))];

        let query = thoughts.query.map(|(id, scores)| {
            let candidates = scores.into_iter().map(|scored| Candidate {
                spot: spot(scored.mark),
                score: scored.score,
                chosen: scored.verdict == Verdict::Chosen,
                dropped_by: match scored.verdict {
                    Verdict::Dropped(test) => Some(format!("{:?}", content[id].tests[test])),
                    Verdict::Chosen | Verdict::Outscored => None,
                },
            });
            Query { id: content[id].id.clone(), candidates: candidates.collect() }
        });
        let blackboard = marks.chain(flags).chain(numbers).collect();
        Mind { state: thoughts.state, branch: thoughts.branch, blackboard, query }
    }
}
