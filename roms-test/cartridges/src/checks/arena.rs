//! Arena's player and wasps, as a test reads and arranges them.

use mdspiral_emu::Buttons;

use super::workbench::Workbench;
use crate::model::FIXED_ONE;
use crate::model::flight::PLAYER_HALF_SIZE;
use crate::model::tile_collision::Body;

impl Workbench {
    pub(super) fn tick(&mut self, buttons: Buttons) {
        self.machine.set_buttons([buttons, Buttons::NONE]);
        self.machine.run_frame();
    }

    pub(super) fn player_field(&self, field: &str) -> u32 {
        self.symbol("Player") + self.symbol(field)
    }

    pub(super) fn player(&self) -> Body {
        let long = |field| i32::from_be_bytes(self.bytes(self.player_field(field)));
        let word = |field| self.word(self.player_field(field)).into();
        Body {
            position: ["OBJECT_X", "OBJECT_Y"].map(long),
            velocity: ["OBJECT_X_VEL", "OBJECT_Y_VEL"].map(word),
            half_size: PLAYER_HALF_SIZE,
        }
    }

    /// Puts the player in the air, rolled up.
    pub(super) fn throw_player(&mut self, body: &Body, faces_left: bool) {
        let position = body.position.map(i32::to_be_bytes);
        let velocity = body.velocity.map(|it| (it as i16).to_be_bytes());
        let motion = [position.as_flattened(), velocity.as_flattened()].concat();
        self.write(self.player_field("OBJECT_X"), &motion);
        let status = 1 << self.symbol("STATUS_AIRBORNE") | 1 << self.symbol("STATUS_ROLLED");
        self.write(self.player_field("OBJECT_STATUS"), &[status | u8::from(faces_left)]);
        self.write(self.player_field("OBJECT_ANIMATION"), &[self.symbol("ANIMATION_BALL") as u8]);
    }

    /// Makes these wasps the level's only objects.
    pub(super) fn set_wasps(&mut self, wasps: &[[i32; 2]]) {
        let wasp = self.slots().find(|&slot| self.bytes(slot) == [self.symbol("ID_WASP") as u8]);
        let template: [u8; 0x40] = self.bytes(wasp.unwrap());
        self.slots().for_each(|slot| self.write(slot, &[0; 0x40]));
        for (slot, centre) in self.slots().zip(wasps) {
            self.write(slot, &template);
            let position = centre.map(|it| (it * FIXED_ONE).to_be_bytes());
            self.write(slot + self.symbol("OBJECT_X"), position.as_flattened());
        }
    }
}
