//! The graphs that games are played on.

mod drawing;

use std::collections::HashMap;

pub(crate) use drawing::Marks;
use saddlepoint_report::{Text, Value};

use crate::Error;
use crate::error::Step;
use crate::input::{Fields, Label};
use crate::table::Table;
use crate::wording::{closest, count, grouped, listed, quoted};

const MAX_EDGES: usize = 5_000_000;

/// A graph that has a name, and so a natural drawing.
#[derive(Clone, Copy)]
enum Family {
    Path(usize),
    Cycle(usize),
    Complete(usize),
    Bipartite(usize, usize),
    Grid(usize, usize),
    Petersen,
}

pub(crate) struct Graph {
    pub(crate) names: Vec<String>,
    /// Each distinct edge, with how often it was given.
    pub(crate) edges: Vec<([usize; 2], usize)>,
    /// For each vertex, where its edges lead: ascending, and without repeats.
    pub(crate) next: Vec<Vec<usize>>,
    pub(crate) is_directed: bool,
    family: Option<Family>,
}

impl Family {
    fn parse(text: &str) -> Result<Self, Error> {
        let plain = text.to_lowercase().replace('×', "x").replace(' ', "");
        let (name, sizes) = plain.split_once(':').unwrap_or((&plain, ""));
        let sizes: Option<Vec<usize>> =
            sizes.split('x').map(|size| size.parse().ok().filter(|&size| size > 0)).collect();
        let (family, edges) = match (name, sizes.as_deref()) {
            ("path", Some(&[n])) => (Self::Path(n), n),
            ("cycle", Some(&[n])) if n >= 3 => (Self::Cycle(n), n),
            ("complete", Some(&[n])) => (Self::Complete(n), n.saturating_mul(n) / 2),
            ("bipartite", Some(&[m, n])) => (Self::Bipartite(m, n), m.saturating_mul(n)),
            ("grid", Some(&[m, n])) => (Self::Grid(m, n), m.saturating_mul(n).saturating_mul(2)),
            _ if plain == "petersen" => (Self::Petersen, 15),
            _ => {
                let remedy = "write path:7, cycle:7 (from 3), complete:5, bipartite:3x4, grid:4x5 or petersen; for \
                     a file of edges, use file=";
                return Err(Error::input(format!("{} is not a graph", quoted(text)), remedy));
            }
        };
        if edges > MAX_EDGES {
            return Err(Error::input(
                format!("a graph may have {} edges", grouped(MAX_EDGES)),
                "use a smaller one",
            ));
        }
        Ok(family)
    }

    /// The number of vertices, and the edges.
    fn build(self) -> (usize, Vec<[usize; 2]>) {
        match self {
            Self::Path(n) => (n, (1..n).map(|v| [v - 1, v]).collect()),
            Self::Cycle(n) => (n, (0..n).map(|v| [v, (v + 1) % n]).collect()),
            Self::Complete(n) => (n, (0..n).flat_map(|u| (u + 1..n).map(move |v| [u, v])).collect()),
            Self::Bipartite(m, n) => (m + n, (0..m).flat_map(|u| (m..m + n).map(move |v| [u, v])).collect()),
            Self::Grid(m, n) => {
                let across = (0..m * n).filter(|v| v % n > 0).map(|v| [v - 1, v]);
                (m * n, across.chain((n..m * n).map(|v| [v - n, v])).collect())
            }
            Self::Petersen => {
                (10, (0..5).flat_map(|i| [[i, (i + 1) % 5], [i, i + 5], [5 + i, 5 + (i + 2) % 5]]).collect())
            }
        }
    }
}

/// The parameters that a table of edges stands for.
pub(crate) fn edge_fields(table: Table<'_>) -> Result<Fields, Error> {
    let mut fields = Fields::default();
    fields.set("edges", table.edges()?);
    Ok(fields)
}

/// The two ends of an edge, which must have different `name`s.
pub(crate) fn ends<T, N: PartialEq + ToString>(
    edge: Vec<T>,
    name: impl Fn(&T) -> &N,
) -> Result<[T; 2], Error> {
    match <[T; 2]>::try_from(edge) {
        Err(other) => Err(Error::input(
            format!("an edge has 2 ends, and this has {}", other.len()),
            "write it as a pair, such as [1, 2]",
        )),
        Ok([from, to]) if name(&from) == name(&to) => Err(Error::input(
            format!("this is a loop at {}", quoted(&name(&from).to_string())),
            "leave it out",
        )),
        Ok(ends) => Ok(ends),
    }
}

impl Graph {
    /// From the parameters `edges` and `graph`, of which one must be given.
    pub(crate) fn read(
        edges: Option<Vec<Vec<Label>>>,
        graph: Option<&str>,
        is_directed: bool,
    ) -> Result<Self, Error> {
        match (Self::named(graph, edges.is_some(), is_directed)?, edges) {
            (Some(named), _) => Ok(named),
            (None, Some(edges)) => Self::from_pairs(edges, is_directed).map_err(|error| error.of("edges")),
            (None, None) => Err(Error::input(
                "`edges` or `graph` is missing",
                "give graph=grid:3x4, edges='[[a, b], [b, c]]' or file=edges.csv",
            )),
        }
    }

    /// From the parameter `graph`, if that is given.
    pub(crate) fn named(
        graph: Option<&str>,
        has_edges: bool,
        is_directed: bool,
    ) -> Result<Option<Self>, Error> {
        let Some(name) = graph else { return Ok(None) };
        if has_edges {
            return Err(Error::input("`edges` is given too", "give one of the two").of("graph"));
        } else if is_directed {
            return Err(
                Error::input("a named `graph` has no directions", "give its arcs as `edges`").of("directed")
            );
        }
        let family = Family::parse(name).map_err(|error| error.of("graph"))?;
        let (count, edges) = family.build();
        let names = (0..count).map(|vertex| vertex.to_string()).collect();
        Ok(Some(Self { family: Some(family), ..Self::new(names, edges, false) }))
    }

    pub(crate) fn from_pairs(pairs: Vec<Vec<Label>>, is_directed: bool) -> Result<Self, Error> {
        if pairs.is_empty() {
            return Err(Error::input("there is no edge", "give pairs of names, as in [[a, b], [b, c]]"));
        }
        let (mut names, mut numbers, mut edges) = (Vec::new(), HashMap::new(), Vec::new());
        for (index, pair) in pairs.into_iter().enumerate() {
            let pair = ends(pair, |Label(name)| name).map_err(|error| error.inside(Step::Index(index)))?;
            edges.push(pair.map(|Label(name)| {
                *numbers.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                })
            }));
        }
        Ok(Self::new(names, edges, is_directed))
    }

    /// The directed graph of these arcs, each once and with no loop.
    pub(crate) fn of_arcs(names: Vec<String>, arcs: impl Iterator<Item = [usize; 2]>) -> Self {
        let arcs = std::collections::BTreeSet::from_iter(arcs.filter(|[from, to]| from != to));
        Self::new(names, arcs.into_iter().collect(), true)
    }

    pub(crate) fn new(names: Vec<String>, mut pairs: Vec<[usize; 2]>, is_directed: bool) -> Self {
        pairs.iter_mut().filter(|_| !is_directed).for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        let edges = Vec::from_iter(pairs.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())));
        let mut next = vec![Vec::new(); names.len()];
        for &([from, to], _) in &edges {
            next[from].push(to);
            next[to].extend((!is_directed).then_some(from));
        }
        Self { names, edges, next, is_directed, family: None }
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn vertex(&self, name: &str) -> Result<usize, Error> {
        self.names.iter().position(|known| known == name).ok_or_else(|| {
            let remedy = match closest(name, self.names.iter().map(String::as_str))
                .filter(|_| self.family.is_none())
            {
                Some(near) => format!("did you mean {}?", quoted(near)),
                None => format!(
                    "use one of the graph's {} vertices, such as {}",
                    grouped(self.len()),
                    quoted(&self.names[0])
                ),
            };
            Error::input(format!("there is no vertex {}", quoted(name)), remedy)
        })
    }

    /// The vertices that `starts` lead to, the nearest first, each with its distance.
    pub(crate) fn reach(&self, starts: &[usize]) -> Vec<(usize, usize)> {
        let mut seen = foldhash::HashSet::from_iter(starts.iter().copied());
        let (mut found, mut done) = (Vec::from_iter(starts.iter().map(|&start| (start, 0))), 0);
        while let Some(&(vertex, distance)) = found.get(done) {
            found.extend(
                self.next[vertex].iter().filter(|&&next| seen.insert(next)).map(|&next| (next, distance + 1)),
            );
            done += 1;
        }
        found
    }

    /// The connected parts of an undirected graph, each as [`reach`](Self::reach) gives it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Vec<(usize, usize)>> {
        let mut is_seen = vec![false; self.len()];
        (0..self.len()).filter_map(move |vertex| {
            let part = (!is_seen[vertex]).then(|| self.reach(&[vertex]))?;
            part.iter().for_each(|&(member, _)| is_seen[member] = true);
            Some(part)
        })
    }

    /// The two sides of a connected part, if it is bipartite. Its first vertex is on the first.
    pub(crate) fn sides(&self, part: &[(usize, usize)]) -> Option<[Vec<usize>; 2]> {
        let distances = foldhash::HashMap::from_iter(part.iter().copied());
        let is_bipartite = part
            .iter()
            .all(|(vertex, distance)| self.next[*vertex].iter().all(|next| distances[next] != *distance));
        is_bipartite.then(|| {
            [0, 1].map(|side| {
                part.iter().filter(|(_, distance)| distance % 2 == side).map(|&(vertex, _)| vertex).collect()
            })
        })
    }

    pub(crate) fn values(&self, vertices: &[usize]) -> Value {
        Value::list(vertices.iter().map(|&vertex| &self.names[vertex]))
    }

    pub(crate) fn label(&self, vertex: usize) -> Text {
        Text::label(&self.names[vertex])
    }

    pub(crate) fn labels(&self, vertices: &[usize]) -> Text {
        listed(vertices.iter().map(|&vertex| self.label(vertex)))
    }

    /// "12 vertices and 17 edges".
    pub(crate) fn size(&self) -> String {
        let edges: usize = self.edges.iter().map(|(_, copies)| copies).sum();
        let noun = if self.is_directed { "arc" } else { "edge" };
        format!("{} and {}", count(self.len(), "vertex"), count(edges, noun))
    }
}
