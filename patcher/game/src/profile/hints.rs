//! What a profile tells the explorer about its game.

use serde::Deserialize;

/// The table `[explore]`. All texts are expressions, and any that a hack lacks is done without.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hints {
    /// Whether Up and Down move the player as Left and Right do.
    pub top_down: Option<bool>,
    /// Changes when the game goes on to another level.
    pub level: Option<String>,
    /// Changes when the level goes on in another layout, and all positions are shifted.
    pub layout: Option<String>,
    /// The few values that tell the player's states apart, such as rolling or hurt.
    pub pose: Vec<String>,
    /// Values that change the level, such as its switches.
    pub switches: Vec<String>,
    /// Small numbers whose sum says how well he is supplied, such as with health or air.
    pub supplies: Vec<String>,
    /// More such numbers, which count only once the goal has been reached, such as a store of rings.
    pub savings: Vec<String>,
}

impl Hints {
    /// Fills in from `base` whatever is not given here.
    pub(super) fn or(self, base: &Self) -> Self {
        Self {
            top_down: self.top_down.or(base.top_down),
            level: self.level.or_else(|| base.level.clone()),
            layout: self.layout.or_else(|| base.layout.clone()),
            pose: super::unless_empty(self.pose, &base.pose),
            switches: super::unless_empty(self.switches, &base.switches),
            supplies: super::unless_empty(self.supplies, &base.supplies),
            savings: super::unless_empty(self.savings, &base.savings),
        }
    }
}
