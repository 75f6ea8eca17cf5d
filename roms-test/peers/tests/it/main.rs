//! Our console against Genesis Plus GX, and our libretro core in a front end.

mod cartridges;
mod host;
mod libretro;
mod sonic;
mod sound;
mod support;
