//! The keys of the answer for `tree`.

use saddlepoint_report::Value;

use super::analysis::Analysis;
use super::behaviour::Behaviour;
use super::tree::Tree;

/// For each player, a map from the names of their sets.
fn by_set(tree: &Tree, value: impl Fn(usize) -> Option<Value>) -> Value {
    let entry = |set: usize| Some((tree.sets[set].name.as_str(), value(set)?));
    Value::list((0..tree.players.len()).map(|player| Value::map(tree.sets_of(player).filter_map(entry))))
}

fn equilibrium(tree: &Tree, found: &Behaviour) -> Value {
    let mix = |set: usize| {
        let actions = tree.sets[set].actions.iter().zip(found.mix(tree, set));
        Some(Value::map(actions.map(|(action, probability)| (action.as_str(), probability.into()))))
    };
    let beliefs =
        |set: usize| Some(&found.beliefs[set]).filter(|beliefs| !beliefs.is_empty()).map(Value::list);
    Value::map([
        ("strategies", by_set(tree, mix)),
        ("payoffs", Value::list(&found.payoffs)),
        ("beliefs", by_set(tree, beliefs)),
    ])
}

impl Analysis {
    pub(super) fn answer(&self) -> Vec<(&'static str, Value)> {
        let (tree, structure) = (&self.tree, &self.structure);
        let mut answer = vec![
            ("nodes", tree.nodes.len().into()),
            ("leaves", tree.leaves().into()),
            ("subgames", structure.subgames().into()),
            (
                "information_sets",
                Value::list((0..tree.players.len()).map(|player| tree.sets_of(player).count())),
            ),
            ("perfect_information", structure.has_perfect_information.into()),
            ("perfect_recall", structure.forgetful.is_none().into()),
            ("constant_sum", structure.sum.is_some().into()),
        ];
        if let Some(found) = &self.equilibrium {
            answer.extend(structure.sum.as_ref().map(|_| ("value", (&found.payoffs[0]).into())));
            answer.push(("equilibrium", equilibrium(tree, found)));
        }
        if let Some(pure) = &self.pure {
            answer.push(("subgame_perfect_count", Value::QuotedInteger(pure.count.to_string())));
            answer.push(("subgame_perfect_payoffs", Value::list(pure.payoffs.iter().map(Value::list))));
            let one = |(profile, paid): &(Vec<u32>, usize)| {
                let strategies =
                    by_set(tree, |set| Some((&tree.sets[set].actions[profile[set] as usize]).into()));
                Value::map([("strategies", strategies), ("payoffs", Value::list(&pure.payoffs[*paid]))])
            };
            answer.extend(
                pure.listed.as_ref().map(|listed| ("subgame_perfect", Value::list(listed.iter().map(one)))),
            );
        }
        if let Some((form, solved)) = &self.strategic_form
            && let Value::Map(analyses) = solved.answer()
        {
            let input =
                [("actions", Value::list(form.actions.iter().map(Value::list))), ("payoffs", form.payoffs())];
            let entries = input.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(analyses);
            answer.push(("strategic_form", Value::Map(entries.collect())));
        }
        answer.extend((!self.notes.is_empty()).then(|| ("notes", Value::list(&self.notes))));
        answer
    }
}
