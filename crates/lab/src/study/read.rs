//! Reads a study once for each treatment, in two passes: first each step's values, and then the formulas, which may
//! look ahead.

use saddlepoint::document::{Content, Item, Spot, quoted, suggestion};
use saddlepoint_math::formula::{Datum, Type};

use super::files::Shelf;
use super::findings::{Entry, Findings, Keys, Table};
use super::scope::{Scope, Setting, Time, check_name};
use super::{
    Kind, Mistakes, Origin, Slot, Step, Study, Variant, Words, bots, limits, moves, parameters, play,
    recipes, settings, text, treatments,
};

pub(super) const TOP: Keys = Keys {
    of: "a study",
    known: &[
        "title",
        "parameters",
        "treatments",
        "bots",
        "words",
        "payment",
        "recruitment",
        "dropouts",
        "endings",
        "step",
    ],
};
pub(super) const KINDS: [(&str, Kind, Keys); 5] = [
    (
        "page",
        Kind::Page,
        Keys { of: "a page", known: &["page", "text", "when", "timeout", "like", "set", "hold"] },
    ),
    (
        "consent",
        Kind::Consent,
        Keys { of: "a consent", known: &["consent", "text", "when", "timeout", "like", "set", "hold"] },
    ),
    (
        "quiz",
        Kind::Quiz,
        Keys {
            of: "a quiz",
            known: &[
                "quiz", "text", "when", "timeout", "like", "set", "hold", "ask", "require", "message",
                "attempts",
            ],
        },
    ),
    (
        "survey",
        Kind::Survey,
        Keys {
            of: "a survey",
            known: &["survey", "text", "when", "timeout", "like", "set", "hold", "ask", "require", "message"],
        },
    ),
    ("play", Kind::Play, play::KEYS),
];
const OPENING: &str = "page, consent, quiz, survey or play = \"NAME\"";

/// A step as it is written, with the keys that it inherits.
struct Source<'a> {
    name: &'a str,
    kind: Kind,
    entries: Vec<Entry>,
    spot: &'a Spot,
    /// The steps that it is `like`.
    models: Vec<usize>,
}

impl Source<'_> {
    fn table(&self) -> Table<'_> {
        Table { entries: &self.entries, spot: self.spot }
    }
}

pub(super) fn study(
    name: &str,
    mut shelf: Shelf,
    overrides: Vec<(String, String)>,
) -> Result<Study, Mistakes> {
    let file = shelf.main()?;
    let Content::Table(entries) = &file.content else { unreachable!("a TOML file is a table") };
    let (top, mut findings) = (Table { entries, spot: &file.spot }, Findings::default());
    if top.get("game").is_some() && top.get("step").is_none() {
        return Err(file
            .spot
            .error("this is a game file, not a study", "give it to `solve` or to `serve`")
            .into());
    }
    findings.check_keys(top, &TOP);
    let title = top
        .get("title")
        .and_then(|item| findings.text(item, "title"))
        .filter(|title| !title.trim().is_empty());
    let (treatments, layers) = treatments::read(top, &mut findings);
    let (pinned, given) = treatments::pin(&treatments, &overrides, &mut findings);
    let mut base = parameters::read(top.get("parameters"), &given, &[], &mut findings);
    let words = Words::read(top.get("words"), &mut findings);
    let recruitment =
        settings::recruitment(top, Scope::of_parameters(&base.values), &mut shelf, &mut findings);
    let (bots, sources) =
        (bots::read(top.get("bots"), &mut findings), sources(top, &base.values, &mut findings));

    let mut variants = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let mut values = |own: Option<Table<'_>>| {
            parameters::read(top.get("parameters"), &given, &[*layer, own], &mut findings).values
        };
        let common = values(None);
        let own = Vec::from_iter(
            sources.iter().map(|source| source.table().table("set").map(|set| values(Some(set)))),
        );
        let setting = Setting {
            treatment: treatments.get(index).map(String::as_str),
            treatments: &treatments,
            terms: None,
        };
        let scope = Scope { setting, ..Scope::of_parameters(&common) };
        let (payment, dropouts) =
            (settings::payment(top, scope, &mut findings), settings::dropouts(top, scope, &mut findings));
        let mut reader = Reader {
            sources: &sources,
            parameters: own
                .iter()
                .map(|own| own.as_deref().unwrap_or(&common))
                .chain([&common[..]])
                .collect(),
            setting: Setting { terms: payment.as_ref(), ..setting },
            variant: Variant {
                steps: Vec::new(),
                payment: payment.clone(),
                dropouts,
                endings: Default::default(),
            },
            broken: Vec::new(),
            shelf: &mut shelf,
            findings: &mut findings,
        };
        reader.read(top, &bots, &words);
        variants.push(reader.variant);
    }
    if findings.uses_rank {
        let plays =
            variants.iter_mut().flat_map(|variant| &mut variant.steps).filter(|step| step.play.is_some());
        plays.for_each(|step| {
            step.slots.push(Slot { kind: Type::Number, ..Slot::new("lot", Origin::Lot, step.all_roles()) })
        });
    }
    let warnings = findings.finish()?;
    let arms = pinned.map_or(&layers[..], |pinned| &layers[pinned..=pinned]);
    let is_set = |name: &str| arms.iter().all(|layer| layer.is_some_and(|layer| layer.get(name).is_some()));
    base.typed.retain(|(name, _)| !is_set(name));
    base.typed.extend(
        treatments.first().map(|_| {
            ("treatment".to_owned(), pinned.map_or(String::new(), |index| treatments[index].clone()))
        }),
    );
    shelf.notes.extend(warnings);
    Ok(Study {
        name: name.to_owned(),
        title: title.unwrap_or(name).to_owned(),
        parameters: base.typed,
        files: shelf.files(),
        notes: shelf.notes,
        images: shelf.images,
        overrides,
        bots: bots.into_iter().map(|(name, _)| name).collect(),
        assigned_at: treatments::first_use(&variants),
        treatments,
        pinned,
        variants,
        recruitment,
        words,
    })
}

fn step_tables<'a>(top: Table<'a>, findings: &mut Findings) -> Vec<Table<'a>> {
    let (spot, message) = match top.get("step") {
        Some(Item { content: Content::List(items), spot, .. }) if items.len() > limits::STEPS => {
            (spot, format!("a study may have at most {} steps", limits::STEPS))
        }
        Some(Item { content: Content::List(items), .. }) if !items.is_empty() => {
            return items.iter().filter_map(|item| findings.named(item, "step", "[[step]]")).collect();
        }
        Some(item) => (&item.spot, "a step needs double brackets".to_owned()),
        None => (top.spot, "the study has no steps".to_owned()),
    };
    findings.add(spot, message, format!("start each step with [[step]], and then {OPENING}"));
    Vec::new()
}

fn source<'a>(
    table: Table<'a>,
    earlier: &[Source<'a>],
    parameters: &[(String, Option<Datum>)],
    findings: &mut Findings,
) -> Option<Source<'a>> {
    let mut kinds = table
        .entries
        .iter()
        .filter_map(|entry| Some((entry, KINDS.iter().position(|(key, ..)| *key == entry.0)?)));
    let ((key, _, item), (_, kind, keys)) = match (kinds.next(), kinds.next()) {
        (Some((entry, kind)), None) => (entry, &KINDS[kind]),
        (None, _) => {
            let (spot, first) = table.entries.first().map_or((table.spot, ""), |(key, spot, _)| (spot, key));
            return findings.refuse(
                spot,
                format!("this step starts with {}, and has no kind", quoted(first)),
                format!("start it with {OPENING}"),
            );
        }
        (_, Some(((second, spot, _), _))) => {
            return findings.refuse(
                spot,
                format!("`{second}` starts another step"),
                "put [[step]] on the line before it",
            );
        }
    };
    findings.check_keys(table, keys);
    findings.entries(table.get("set"), "set", "set = { rounds = 2 }");
    let name = findings.text(item, key).unwrap_or_default();
    let is_taken =
        earlier.iter().any(|step| step.name == name) || parameters.iter().any(|(known, _)| known == name);
    // No formula names a page, so any free name will do for one.
    if is_taken || !matches!(kind, Kind::Page | Kind::Consent) {
        check_name(name, &item.spot, is_taken, findings);
    }
    let mut source =
        Source { name, kind: *kind, entries: table.entries.to_vec(), spot: table.spot, models: Vec::new() };
    if let Some((item, model)) = table.get("like").and_then(|item| Some((item, findings.text(item, "like")?)))
    {
        let Some(index) = earlier.iter().position(|step| step.name == model && step.kind == *kind) else {
            let known =
                Vec::from_iter(earlier.iter().filter(|step| step.kind == *kind).map(|step| step.name));
            let remedy = if known.is_empty() {
                "put it after that step".to_owned()
            } else {
                suggestion(model, &known)
            };
            return findings.refuse(
                &item.spot,
                format!("no earlier `{key}` is called {}", quoted(model)),
                remedy,
            );
        };
        source
            .entries
            .extend(earlier[index].entries.iter().filter(|(key, ..)| table.get(key).is_none()).cloned());
        source.models = [&earlier[index].models[..], &[index]].concat();
    }
    Some(source)
}

fn sources<'a>(
    top: Table<'a>,
    parameters: &[(String, Option<Datum>)],
    findings: &mut Findings,
) -> Vec<Source<'a>> {
    let mut sources = Vec::new();
    for table in step_tables(top, findings) {
        sources.extend(source(table, &sources, parameters, findings));
    }
    sources
}

/// Of one treatment.
struct Reader<'a> {
    sources: &'a [Source<'a>],
    /// For each step, and then for what comes after them.
    parameters: Vec<&'a [(String, Option<Datum>)]>,
    setting: Setting<'a>,
    variant: Variant,
    broken: Vec<usize>,
    shelf: &'a mut Shelf,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    /// The scope of `step`, beside the parts that reading changes.
    fn at(&mut self, step: usize) -> (Scope<'_>, &mut Shelf, &mut Findings) {
        let scope = Scope {
            setting: self.setting,
            steps: &self.variant.steps,
            broken: &self.broken,
            step,
            models: self.sources.get(step).map_or(&[], |source| &source.models),
            reached: step,
            readers: self.variant.steps.get(step).map_or(1, Step::all_roles),
            ..Scope::of_parameters(self.parameters[step])
        };
        (scope, self.shelf, self.findings)
    }

    fn read(&mut self, top: Table<'_>, bots: &[(String, &[Entry])], words: &Words) {
        let names = Vec::from_iter(bots.iter().map(|(name, _)| name.clone()));
        (0..self.sources.len()).for_each(|step| self.outline(step, &names));
        let sound = Vec::from_iter((0..self.sources.len()).filter(|step| !self.broken.contains(step)));
        sound.iter().for_each(|&step| self.recipes(step, words));
        sound.iter().for_each(|&step| self.screens(step, words));
        bots.iter().for_each(|(name, entries)| self.bot(name, entries, &sound));
        let (scope, shelf, findings) = self.at(self.sources.len());
        self.variant.endings = settings::endings(top, scope, shelf, findings);
    }

    fn outline(&mut self, index: usize, bots: &[String]) {
        let (source, usual) = (&self.sources[index], self.variant.dropouts.timeout);
        let ((scope, shelf, findings), table) = (self.at(index), source.table());
        let mut step = Step {
            name: source.name.to_owned(),
            kind: source.kind,
            timeout: scope
                .seconds(table, "timeout", findings)
                .or(usual.filter(|_| source.kind == Kind::Play)),
            holds: scope.flag(table, "hold", findings).unwrap_or(false),
            attempts: scope.count(table, "attempts", 1..=limits::ATTEMPTS, findings),
            play: (source.kind == Kind::Play)
                .then(|| play::outline(table, bots, scope, shelf, findings))
                .flatten(),
            ..Step::default()
        };
        let is_sound = (step.play.is_some() || source.kind != Kind::Play)
            && moves::outline(table, &mut step, scope, findings).is_some();
        if step.play.is_some() {
            recipes::outline(table, &mut step, scope, findings);
        }
        self.broken.extend((!is_sound).then_some(index));
        self.variant.steps.push(step);
    }

    fn recipes(&mut self, index: usize, words: &Words) {
        let (table, before) = (self.sources[index].table(), self.findings.count());
        let (scope, _, findings) = self.at(index);
        for slot in recipes::order(table, scope, findings) {
            let (scope, _, findings) = self.at(index);
            let (recipe, known) = recipes::read(table, slot, scope, findings);
            let step = &mut self.variant.steps[index];
            step.slots[slot] = known;
            step.play.as_mut().expect("only a step of play has recipes").recipes.push(recipe);
        }
        if before == 0 && self.findings.count() == 0 {
            play::try_payoffs(table, (&self.variant, words), index, self.findings);
        }
    }

    fn screens(&mut self, index: usize, words: &Words) {
        let (table, mut stages) =
            (self.sources[index].table(), std::mem::take(&mut self.variant.steps[index].stages));
        let (scope, shelf, findings) = self.at(index);
        moves::read(table, &mut stages, scope, shelf, findings);
        self.variant.steps[index].stages = stages;

        let (scope, shelf, findings) = self.at(index);
        let step = &scope.steps[index];
        let when = table
            .get("when")
            .and_then(|item| scope.at(Time::Page).formula(item, "when", &Type::Bool, findings));
        let text = match table.get("text") {
            Some(item) if step.play.is_some() => {
                let movers = step.stages.iter().flatten().fold(0, |all, made| all | made.by);
                text::read(item, "text", scope.at(Time::Round(0)).read_by(movers), shelf, findings)
            }
            Some(item) => text::page(item, scope.at(Time::Page), shelf, findings),
            None if matches!(step.kind, Kind::Page | Kind::Consent) => {
                findings.refuse(table.spot, "this page has no `text`", "add text = \"…\"")
            }
            None => None,
        };
        let mut text = text.unwrap_or_default();
        let rest = step.play.as_ref().map(|play| {
            if let Some(form) = &play.form
                && text.show_matrix(index)
                && table.get("payoff").is_some()
                && form.text_outcome().is_none()
            {
                let remedy = format!("to show that, put {{payoff_matrix({})}} in its text", step.name);
                findings.warn(
                    table.spot_of("payoff"),
                    format!("the table of `{}` shows outcomes, and not its `payoff`", step.name),
                    remedy,
                );
            }
            (
                play::results(table, words, scope, shelf, findings),
                play::theory(table, scope, findings),
                play::looks_back(step, play),
            )
        });
        let step = &mut self.variant.steps[index];
        (step.text, step.when) = (text, when);
        if let Some((play, rest)) = step.play.as_mut().zip(rest) {
            (play.results, play.theory, play.looks_back) = rest;
        }
    }

    fn bot(&mut self, name: &String, entries: &[Entry], sound: &[usize]) {
        let (parameters, sources) = (self.parameters.clone(), self.sources);
        let (scope, _, findings) = self.at(0);
        let of_step = |&step: &usize| Scope {
            step,
            reached: step,
            parameters: parameters[step],
            models: &sources[step].models,
            ..scope
        };
        let scopes = Vec::from_iter(sound.iter().map(of_step));
        let mut strategies = Vec::from_iter(
            entries.iter().map(|entry| bots::strategy(name, entry, &scopes, findings).into_iter()),
        );
        for &step in sound {
            for field in
                self.variant.steps[step].stages.iter_mut().flatten().flat_map(|made| &mut made.fields)
            {
                field
                    .strategies
                    .push(strategies.iter_mut().fold(None, |found, rules| rules.next().flatten().or(found)));
            }
        }
    }
}
