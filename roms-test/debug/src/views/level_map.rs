//! A whole level as one picture, with its objects and the paths of runs.

use std::collections::HashSet;

use embedded_graphics::pixelcolor::{Rgb888, raw::RawU24};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle};
use mdspiral_emu::{Machine, Picture};
use mdspiral_run::{Flight, Objects, Property, Session, Setup, SetupError};

use super::canvas::{ALARM, Canvas, INK, LETTER_HEIGHT, LETTER_WIDTH, MARK};
use super::planes::Layer;
use super::sprites::{self, Sprite};
use super::tiles::{TILE_WIDTH, Tiles};

/// The views overlap by more than this.
pub const MAX_SHRINK: u32 = 16;
/// Half a gigabyte. The largest level of Sonic 3 has half as many.
const MAX_PIXELS: u64 = 1 << 27;
/// The classes whose objects get a frame and their name.
const MARKED: [(&str, u32); 3] = [("boss", MARK), ("badnik", ALARM), ("monitor", 0x40_E0FF)];
const FRAME_PIXELS: i32 = 40;
const PATH_COLOURS: [u32; 4] = [0xFF_FF30, 0x30_FFFF, 0xFF_8CFF, 0xFF_FFFF];
const SHADOW: u32 = 0;
/// A player who moves further than this in one row has been put somewhere else.
const MAX_STEP_PIXELS: u32 = 128;

/// A level's foreground and objects, as the game draws them.
pub struct LevelMap {
    canvas: Canvas,
    shrink: i32,
    objects: Vec<MapObject>,
    path_count: usize,
}

/// An object, where it was when the camera passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapObject {
    /// Its id.
    pub id: u32,
    /// Its name, or else its id as `$40`.
    pub name: String,
    /// `badnik`, `monitor` or `boss`, if it is one.
    pub class: Option<&'static str>,
    /// In the level's pixels.
    pub position: [i32; 2],
}

/// Why a level cannot be drawn.
#[derive(Debug, thiserror::Error)]
pub enum MapError {
    /// The level cannot be started.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The picture would take too much memory.
    #[error("a map of {} x {} pixels is too large; shrink it", .0[0], .0[1])]
    TooLarge([i32; 2]),
}

impl LevelMap {
    /// Draws the setup's level. `shrink` gets its width and height, and says how many of its pixels
    /// become one of the map's in each direction, from 1 to [`MAX_SHRINK`].
    pub fn survey(setup: &Setup, shrink: impl FnOnce([i32; 2]) -> u32) -> Result<Self, MapError> {
        let flight = Flight::new(setup)?;
        let shrink = shrink(flight.size()).clamp(1, MAX_SHRINK).cast_signed();
        let size = flight.size().map(|pixels| (pixels / shrink).max(1));
        if size.map(|pixels| pixels as u64).iter().product::<u64>() > MAX_PIXELS {
            return Err(MapError::TooLarge(size));
        }
        let machine = flight.session().console();
        let sky = machine.colours()[machine.vdp_layout().backdrop];
        let hud = hud(&flight);
        let has_b = setup.game.profile().is_some_and(|it| it.map().has_ground_on_plane_b);
        let layers: &[_] = if has_b { &[Layer::B, Layer::A] } else { &[Layer::A] };
        let objects = flight.session().objects().ok();
        let classes = objects.as_deref().map(classes).unwrap_or_default();

        let mut map =
            Self { canvas: Canvas::new(size, sky), shrink, objects: Vec::new(), path_count: 0 };
        flight.over_level(|session, camera| {
            let screen = draw_screen(session.console(), camera, layers, &hud, sky);
            map.paste(&screen, camera);
            if let Some(objects) = &objects {
                map.note_objects(objects, &classes, session, camera, screen.dimensions());
            }
        });
        map.canvas.trim(sky);
        Ok(map)
    }

    /// Goes on with a [finished](Self::finish) map, which had this shrink.
    pub fn over(picture: &Picture, shrink: u32) -> Self {
        let shrink = shrink.clamp(1, MAX_SHRINK).cast_signed();
        Self { canvas: Canvas::from(picture), shrink, objects: Vec::new(), path_count: 0 }
    }

    /// How many of the level's pixels are one of the map's. Both count from the level's top left.
    pub fn shrink(&self) -> u32 {
        self.shrink.cast_unsigned()
    }

    /// The objects that were seen.
    pub fn objects(&self) -> &[MapObject] {
        &self.objects
    }

    /// Frames the badniks, monitors and bosses, and names them if there is room.
    pub fn mark_objects(&mut self) {
        let side = (FRAME_PIXELS / self.shrink).max(4);
        for object in &self.objects {
            let Some(&(_, colour)) = MARKED.iter().find(|it| Some(it.0) == object.class) else {
                continue;
            };
            let [left, top] = object.position.map(|pixels| pixels / self.shrink - side / 2);
            self.canvas.outline([left, top], [side; 2], colour);
            if self.shrink <= 2 {
                let width = object.name.len() as i32 * LETTER_WIDTH;
                let corner = [left + (side - width) / 2, top - LETTER_HEIGHT - 1];
                self.canvas.fill([corner[0] - 1, corner[1]], [width + 1, LETTER_HEIGHT], SHADOW);
                self.canvas.text(corner, &object.name, colour);
            }
        }
    }

    /// Draws a line through places in the level's pixels, in a colour of its own.
    pub fn draw_path(&mut self, places: &[[i32; 2]]) {
        let colour = PATH_COLOURS[self.path_count % PATH_COLOURS.len()];
        self.path_count += 1;
        let steps = places.windows(2).filter(|ends| {
            (0..2).all(|axis| ends[0][axis].abs_diff(ends[1][axis]) <= MAX_STEP_PIXELS)
        });
        let width = if self.shrink == 1 { 3 } else { 2 };
        for (colour, width) in [(SHADOW, width + 2), (colour, width)] {
            let style = PrimitiveStyle::with_stroke(Rgb888::from(RawU24::new(colour)), width);
            for ends in steps.clone() {
                let [from, to] = [ends[0], ends[1]].map(|end| Point::from(end) / self.shrink);
                let Ok(()) = Line::new(from, to).into_styled(style).draw(&mut self.canvas);
            }
        }
    }

    /// Darkens the level but for the places that pass a test.
    pub fn dim_unless(&mut self, is_lit: impl Fn([i32; 2]) -> bool) {
        let shrink = self.shrink;
        self.canvas.dim(|dot| !is_lit(dot.map(|pixels| pixels * shrink)));
    }

    /// Marks a place with a small red cross.
    pub fn draw_cross(&mut self, place: [i32; 2]) {
        let [x, y] = self.nearest_dot(place);
        for step in -2..=2 {
            self.canvas.dot([x + step, y + step], ALARM);
            self.canvas.dot([x + step, y - step], ALARM);
        }
    }

    /// Writes a short text at a place.
    pub fn draw_label(&mut self, place: [i32; 2], text: &str) {
        let size = [text.len() as i32 * LETTER_WIDTH + 5, LETTER_HEIGHT + 3];
        let (dot, room) = (self.nearest_dot(place), self.canvas.dimensions());
        let [left, top] = [0, 1].map(|axis| dot[axis].min(room[axis] - size[axis]));
        self.canvas.fill([left, top], size, MARK);
        self.canvas.outline([left, top], size, INK);
        self.canvas.text([left + 3, top + 2], text, SHADOW);
    }

    /// The picture.
    pub fn finish(self) -> Picture {
        self.canvas.finish()
    }

    /// What happens outside the level is marked at its edge.
    fn nearest_dot(&self, place: [i32; 2]) -> [i32; 2] {
        let size = self.canvas.dimensions();
        [0, 1].map(|axis| (place[axis] / self.shrink).clamp(0, size[axis] - 1))
    }

    /// Each of the map's pixels that the screen covers whole becomes the mean of its part.
    fn paste(&mut self, screen: &Canvas, camera: [i32; 2]) {
        let (shrink, size) = (self.shrink, screen.dimensions());
        let [columns, rows] = [0, 1].map(|axis| {
            (camera[axis] + shrink - 1).div_euclid(shrink)
                ..(camera[axis] + size[axis]).div_euclid(shrink)
        });
        for y in rows {
            for x in columns.clone() {
                let corner = [x * shrink - camera[0], y * shrink - camera[1]];
                self.canvas.dot([x, y], screen.mean(corner, shrink));
            }
        }
    }

    /// A view replaces what earlier ones saw of its part of the level, as in the picture.
    fn note_objects(
        &mut self,
        objects: &Objects,
        classes: &[(&'static str, Property)],
        session: &Session,
        camera: [i32; 2],
        screen: [i32; 2],
    ) {
        let is_shown = |at: [i32; 2]| {
            (0..2).all(|axis| (0..screen[axis]).contains(&(at[axis] - camera[axis])))
        };
        self.objects.retain(|object| !is_shown(object.position));
        let shown = objects.live(session.console()).filter(|object| is_shown(object.position()));
        let others = shown.filter(|object| Some(object.position()) != session.position());
        self.objects.extend(others.map(|object| {
            MapObject {
                id: object.id(),
                name: objects
                    .name(object.id())
                    .map_or_else(|| format!("${:02X}", object.id()), Into::into),
                class: classes.iter().find(|(_, kind)| object.is(kind)).map(|(name, _)| *name),
                position: object.position(),
            }
        }));
    }
}

fn classes(objects: &Objects) -> Vec<(&'static str, Property)> {
    MARKED.iter().filter_map(|&(name, _)| Some((name, objects.kind(name).ok()?))).collect()
}

/// The places of the sprites that stay where they are on the screen while the camera moves.
fn hud(flight: &Flight) -> HashSet<[i32; 2]> {
    let mut views = Vec::new();
    flight.along_row(&mut |session, _| {
        let sprites = sprites::list(session.console());
        views.push(HashSet::from_iter(sprites.into_iter().map(Sprite::position)));
    });
    let common = views.into_iter().reduce(|common: HashSet<_>, view| &common & &view);
    common.unwrap_or_default()
}

/// The planes, which repeat across the level, and the sprites over them.
fn draw_screen(
    machine: &Machine,
    camera: [i32; 2],
    layers: &[Layer],
    hud: &HashSet<[i32; 2]>,
    sky: u32,
) -> Canvas {
    let (layout, tiles) = (machine.vdp_layout(), Tiles::of(machine));
    let size = [layout.width_pixels as i32, layout.lines as i32];
    let (mut screen, tile) = (Canvas::new(size, sky), [TILE_WIDTH, tiles.height]);
    for (place, cell) in layers.iter().flat_map(|layer| layer.cells(machine)) {
        let corner = [0, 1].map(|axis| {
            let plane = layout.plane_cells[axis] as i32 * tile[axis];
            ((place[axis] + 1) * tile[axis] - camera[axis]).rem_euclid(plane) - tile[axis]
        });
        if corner[0] < size[0] && corner[1] < size[1] {
            tiles.draw(&mut screen, corner, cell);
        }
    }
    for sprite in
        sprites::list(machine).into_iter().rev().filter(|it| !hud.contains(&it.position()))
    {
        sprite.draw(&mut screen, &tiles, [0; 2]);
    }
    screen
}
