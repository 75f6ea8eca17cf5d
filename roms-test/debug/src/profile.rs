//! Where the 68000's time goes, by routine.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mdspiral_emu::{Machine, Step};
use mdspiral_game::Game;

use crate::calls::{Call, CallStack};
use crate::code;
use crate::table::aligned;

/// The node for code that was already running when counting began.
const MAIN: usize = 0;
const MAIN_NAME: &str = "(main)";
/// A crashed game calls at random, and must not fill the memory with its paths.
const MAX_NODES: usize = 100_000;

/// The cycles spent in each routine, for each chain of calls that leads to it.
pub struct CycleProfile {
    game: Arc<Game>,
    stack: CallStack,
    /// The node of each open call.
    path: Vec<usize>,
    nodes: Vec<Node>,
    children: HashMap<(Option<usize>, u32), usize>,
    waiting_cycles: u64,
    /// The console's idle cycles after the previous step.
    idle_cycles: Option<u64>,
}

#[derive(Default)]
struct Node {
    /// None for the main code and for interrupts, which have nothing to do with what they break into.
    parent: Option<usize>,
    routine: u32,
    calls: u64,
    own_cycles: u64,
}

#[derive(Default)]
struct Totals {
    calls: u64,
    own_cycles: u64,
    with_callees: u64,
}

impl CycleProfile {
    pub(crate) fn new(game: Arc<Game>) -> Self {
        Self {
            game,
            stack: CallStack::default(),
            path: Vec::new(),
            nodes: vec![Node::default()],
            children: HashMap::new(),
            waiting_cycles: 0,
            idle_cycles: None,
        }
    }

    /// The routines with the most cycles of their own, and the share of time spent waiting.
    pub fn table(&self, max_routines: usize) -> String {
        let mut routines: Vec<(String, Totals)> = self.totals().into_iter().collect();
        routines.sort_by_key(|(_, totals)| std::cmp::Reverse(totals.own_cycles));
        let busy_cycles: u64 = self.nodes.iter().map(|node| node.own_cycles).sum();
        let share =
            |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        let header = ["own cycles", "", "with callees", "", "calls", "routine"];
        let mut lines = vec![header.map(String::from).to_vec()];
        for (name, Totals { calls, own_cycles, with_callees }) in
            routines.drain(..).take(max_routines)
        {
            let [own, all] =
                [own_cycles, with_callees].map(|it| [it.to_string(), share(it, busy_cycles)]);
            lines.push([own, all, [calls.to_string(), name]].concat());
        }
        let waiting = share(self.waiting_cycles, self.waiting_cycles + busy_cycles);
        let table = aligned(&lines, &[header.len() - 1]);
        format!("{table}{busy_cycles} cycles of work; the 68000 waited {waiting} of the time\n")
    }

    /// A line `outer;inner CYCLES` for each chain of calls, as flame-graph tools read it.
    pub fn folded_stacks(&self) -> String {
        let mut stacks = BTreeMap::<String, u64>::new();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.own_cycles > 0) {
            let names =
                self.chain(index).into_iter().rev().map(|name| name.replace([';', ' '], "_"));
            *stacks.entry(names.collect::<Vec<_>>().join(";")).or_default() += node.own_cycles;
        }
        stacks.iter().map(|(stack, cycles)| format!("{stack} {cycles}\n")).collect()
    }

    /// Takes a step and the console after it.
    pub(crate) fn add(&mut self, step: &Step, machine: &Machine) {
        let running = self.running();
        let call = self.stack.follow(step, machine);
        self.path.truncate(self.stack.open().len() - usize::from(call.is_some()));
        call.into_iter().for_each(|call| self.enter(call));
        let idle_before = self.idle_cycles.replace(machine.idle_cycles());
        let waited = idle_before.map_or(0, |before| machine.idle_cycles() - before);
        let is_interrupt = call.is_some_and(|call| call.interrupt.is_some());
        let payer = if is_interrupt { self.running() } else { running };
        // A waiting loop's closing branch is idle for the whole round, whose rest is paid back.
        let own_cycles = &mut self.nodes[payer].own_cycles;
        *own_cycles = (*own_cycles + step.cycles).saturating_sub(waited);
        self.waiting_cycles += waited;
    }

    fn running(&self) -> usize {
        self.path.last().copied().unwrap_or(MAIN)
    }

    fn enter(&mut self, call: Call) {
        let parent = call.interrupt.is_none().then(|| self.running());
        let node = match self.children.get(&(parent, call.to)) {
            Some(&node) => node,
            None if self.nodes.len() == MAX_NODES => self.running(),
            None => {
                self.children.insert((parent, call.to), self.nodes.len());
                self.nodes.push(Node { parent, routine: call.to, ..Node::default() });
                self.nodes.len() - 1
            }
        };
        self.nodes[node].calls += 1;
        self.path.push(node);
    }

    /// The names from a node up to its root.
    fn chain(&self, node: usize) -> Vec<String> {
        let name = |index: usize| match self.nodes[index].routine {
            _ if index == MAIN => MAIN_NAME.into(),
            routine => code::routine_name(&self.game, routine),
        };
        std::iter::successors(Some(node), |&index| self.nodes[index].parent).map(name).collect()
    }

    fn totals(&self) -> BTreeMap<String, Totals> {
        let mut routines = BTreeMap::<String, Totals>::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let mut chain = self.chain(index);
            let own = routines.entry(chain[0].clone()).or_default();
            own.calls += node.calls;
            own.own_cycles += node.own_cycles;
            // A routine that calls itself counts once.
            chain.sort();
            chain.dedup();
            for name in chain {
                routines.entry(name).or_default().with_callees += node.own_cycles;
            }
        }
        routines
    }
}
