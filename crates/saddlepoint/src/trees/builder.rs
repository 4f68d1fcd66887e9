//! Makes a tree from its nodes in prefix order. Every reader and every preset goes through it.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet, HashSetExt};
use saddlepoint_math::{Bytes, Rational};
use saddlepoint_report::Notation;

use super::tree::{Content, Mover, Node, Set, Tree};
use crate::Error;
use crate::input::{check_distribution, limits};
use crate::wording::{count, grouped, quoted};

/// A node that is still short of children.
struct Open {
    node: u32,
    children: u32,
    /// What it and the nodes above it add to the leaves.
    added: Option<Rc<[Rational]>>,
}

pub(super) struct Builder {
    tree: Tree,
    open: Vec<Open>,
    /// By their hash. Most sets have the labels of another.
    labels: HashMap<u64, Arc<[String]>>,
    bytes: usize,
    has_decimals: bool,
    has_fractions: bool,
}

impl Builder {
    pub(super) fn new(players: Vec<String>) -> Self {
        let tree = Tree { players, ..Tree::default() };
        Self {
            tree,
            open: Vec::new(),
            labels: HashMap::default(),
            bytes: 0,
            has_decimals: false,
            has_fractions: false,
        }
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The last node that is short of children, and the action that leads to its next.
    pub(super) fn awaited(&self) -> Option<(usize, usize)> {
        self.open.last().map(|open| (open.node as usize, open.children as usize))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.open.is_empty() && !self.tree.nodes.is_empty()
    }

    /// Notes how a payoff was written, so that the report can write it alike.
    pub(super) fn note_spelling(&mut self, literal: &str, payoff: &Rational) {
        if !payoff.is_integer() {
            *(if literal.contains('/') { &mut self.has_fractions } else { &mut self.has_decimals }) = true;
        }
    }

    pub(super) fn labels(&mut self, labels: &[impl AsRef<str>]) -> Arc<[String]> {
        let labels = || labels.iter().map(AsRef::as_ref);
        let same = self.labels.entry(self.labels.hasher().hash_one(Vec::from_iter(labels()))).or_default();
        if !same.iter().eq(labels()) {
            *same = labels().map(str::to_owned).collect();
        }
        Arc::clone(same)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        if self.bytes > limits::TREE_BYTES {
            let what = "of payoffs and names once they are written out";
            return Err(limits::exceeded(Bytes(limits::TREE_BYTES as u64), what));
        }
        Ok(())
    }

    /// Refuses a list of payoffs that has not one for each player.
    pub(super) fn check_payoffs(&self, found: usize) -> Result<(), Error> {
        if found == self.tree.players.len() {
            return Ok(());
        }
        let message =
            format!("this has {} for {}", count(found, "payoff"), count(self.tree.players.len(), "player"));
        Err(Error::input(message, "give one for each player, in the order of the players").of("payoffs"))
    }

    fn push(&mut self, content: Content) -> Result<(), Error> {
        let index = self.tree.nodes.len();
        if index == limits::NODES {
            return Err(limits::exceeded(grouped(limits::NODES), "nodes"));
        }
        let (parent, action) = self.awaited().unwrap_or((0, 0));
        self.open.last_mut().into_iter().for_each(|open| open.children += 1);
        self.tree.nodes.push(Node {
            content,
            parent: parent as u32,
            action: action as u32,
            end: index as u32 + 1,
        });
        Ok(())
    }

    fn with_added<'a>(open: &'a [Open], payoffs: &'a [Rational]) -> impl Iterator<Item = Rational> {
        let above = open.last().and_then(|open| open.added.as_deref());
        payoffs
            .iter()
            .enumerate()
            .map(move |(i, payoff)| above.map_or_else(|| payoff.clone(), |above| payoff + &above[i]))
    }

    pub(super) fn leaf(&mut self, payoffs: &[Rational]) -> Result<(), Error> {
        let start = self.tree.payoffs.len();
        self.push(Content::Leaf(self.tree.leaves() as u32))?;
        self.tree.payoffs.extend(Self::with_added(&self.open, payoffs));
        let tree = &mut self.tree;
        let is_full = |tree: &Tree, open: &Open| {
            tree.set(open.node as usize).is_some_and(|set| set.actions.len() == open.children as usize)
        };
        while let Some(full) = self.open.pop_if(|open| is_full(tree, open)) {
            tree.nodes[full.node as usize].end = tree.nodes.len() as u32;
        }
        self.spend(self.tree.payoffs[start..].iter().map(Rational::footprint).sum())
    }

    /// Starts a set, whose first node must be the next.
    pub(super) fn set(&mut self, mover: Mover, name: String, actions: Arc<[String]>) -> Result<usize, Error> {
        self.spend(name.len())?;
        self.tree.sets.push(Set { mover, name, actions, span: [self.tree.nodes.len() as u32; 2] });
        Ok(self.tree.sets.len() - 1)
    }

    /// A node of `set`, which adds `payoffs` to every leaf below.
    pub(super) fn node(&mut self, set: usize, payoffs: Option<&[Rational]>) -> Result<(), Error> {
        let node = self.tree.nodes.len() as u32;
        self.push(Content::Move(set as u32))?;
        self.tree.sets[set].span[1] = node;
        let added: Option<Rc<[Rational]>> =
            payoffs.map(|payoffs| Self::with_added(&self.open, payoffs).collect());
        self.spend(added.iter().flat_map(|added| added.iter()).map(Rational::footprint).sum())?;
        let added = added.or_else(|| self.open.last()?.added.clone());
        self.open.push(Open { node, children: 0, added });
        Ok(())
    }

    /// The tree, which must be complete.
    pub(super) fn finish(self, notes: &mut Vec<String>) -> Tree {
        let mut tree = self.tree;
        if self.has_decimals && !self.has_fractions {
            tree.notation = Notation::Decimal;
        }
        for player in 0..tree.players.len() {
            let own = Vec::from_iter(tree.sets_of(player));
            let mut seen = HashSet::with_capacity(own.len());
            let names = own.iter().map(|&set| tree.sets[set].name.as_str());
            if let Some(unfit) = names.clone().find(|name| name.is_empty() || !seen.insert(*name)) {
                let fault = if unfit.is_empty() {
                    "one has no name".to_owned()
                } else {
                    format!("two are named {}", quoted(unfit))
                };
                let note = format!("The sets of {} are numbered, as {fault}.", quoted(&tree.players[player]));
                notes.extend(names.clone().any(|name| !name.is_empty()).then_some(note));
                own.iter()
                    .zip(1..)
                    .for_each(|(&set, number): (_, usize)| tree.sets[set].name = number.to_string());
            }
        }
        tree
    }
}

/// Chance's probabilities, if they are a distribution.
pub(super) fn chances(probabilities: Vec<Rational>) -> Result<Mover, Error> {
    check_distribution(probabilities.iter()).map_err(|error| error.of("chance"))?;
    Ok(Mover::Chance(probabilities.into()))
}
