//! The table of objects, from the loop that looks at each slot.

use std::collections::{BTreeMap, BTreeSet};

use mdspiral_emu::Access;

use crate::Names;
use crate::recording::Recording;

const FEWEST_SLOTS: usize = 8;
const SMALLEST_SLOT_BYTES: u32 = 0x20;
/// Games keep at most this many slots after the player for shields, splashes and the like.
const RESERVED_SLOTS: u32 = 32;
/// Before this offset an object has its kind, its flags and its graphics.
const FIRST_PLAIN_FIELD: u32 = 8;
/// The player looks at one or two objects for other reasons than to touch them.
const FEWEST_TOUCHED_SLOTS: usize = 3;

/// The slots that follow the player's.
pub(crate) struct Slots {
    first: u32,
    count: u32,
    size_bytes: u32,
    /// The width of the first field, which is 0 in an empty slot.
    kind_bytes: u8,
}

impl Slots {
    /// The longest row of reads by one instruction that steps in whole slots from the player.
    pub(crate) fn find(in_air: &Recording, player: u32) -> Option<Self> {
        let mut by_instruction = BTreeMap::<u32, Vec<Access>>::new();
        for (moment, read) in in_air.reads().filter(|(_, read)| read.address > player) {
            by_instruction.entry(moment.step.pc).or_default().push(*read);
        }
        let rows = by_instruction.values().flat_map(|it| it.chunk_by(|a, b| a.address < b.address));
        let tables = rows.filter(|row| row.len() >= FEWEST_SLOTS).filter_map(|row| {
            let (first, size_bytes) = (row[0].address, row[1].address - row[0].address);
            let is_table = size_bytes >= SMALLEST_SLOT_BYTES
                && (first - player).is_multiple_of(size_bytes)
                && (first - player) / size_bytes <= RESERVED_SLOTS
                && row.array_windows().all(|[a, b]| b.address - a.address == size_bytes);
            let (count, kind_bytes) = (row.len() as u32, row[0].bytes);
            is_table.then_some(Self { first, count, size_bytes, kind_bytes })
        });
        tables.max_by_key(|slots| slots.count)
    }

    pub(crate) fn end(&self) -> u32 {
        self.first + self.count * self.size_bytes
    }

    /// `obj_id` is a byte that is not 0 in a live slot. A long word is the address of the object's
    /// code, whose third byte is the least likely to be 0.
    pub(crate) fn layout(&self) -> Names {
        let kind: &[_] = match self.kind_bytes {
            4 => &[("obj_code", 0), ("obj_id", 2)],
            bytes => &[("obj_id", u32::from(bytes) - 1)],
        };
        [kind, &[("object_size", self.size_bytes)]].concat()
    }

    pub(crate) fn table(&self) -> Names {
        vec![("objects", self.first), ("object_count", self.count)]
    }

    /// The byte that the player's code reads in the most slots.
    pub(crate) fn collision_field(&self, in_air: &Recording, player: u32) -> Names {
        let mut slots_by_field = BTreeMap::<u32, BTreeSet<u32>>::new();
        for (moment, read) in in_air.reads() {
            if moment.a0 == player
                && read.bytes == 1
                && (self.first..self.end()).contains(&read.address)
            {
                let distance = read.address - self.first;
                let slots = slots_by_field.entry(distance % self.size_bytes).or_default();
                slots.insert(distance / self.size_bytes);
            }
        }
        let fields =
            slots_by_field.range(FIRST_PLAIN_FIELD..).map(|(field, it)| (it.len(), *field));
        let most_read = fields.max().filter(|(slots, _)| *slots >= FEWEST_TOUCHED_SLOTS);
        Vec::from_iter(most_read.map(|(_, field)| ("obj_collision", field)))
    }
}
