//! An HTML page that needs no other file.

mod table;

use mdspiral_roms_test::Screenshot;
use mdspiral_roms_test::scenario::Status;
use serde::Serialize;
use table::badge;
pub use table::{Cell, Table};

use crate::markup;
use crate::plot::{Figure, HeatMap, HeatMapDrawing, Key, Plot};

/// A title and blocks from top to bottom, in sections. All text stays text.
///
/// Hovering over a figure shows the same tick in the other figures of its section.
#[derive(Serialize)]
pub struct Page {
    title: String,
    lead: String,
    sections: Vec<Section>,
}

#[derive(Default, Serialize)]
struct Section {
    heading: String,
    status: Option<&'static str>,
    blocks: Vec<Block>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Block {
    Paragraph { text: String },
    Code { text: String },
    Facts { facts: Vec<(String, String)> },
    Table { table: Table },
    Figures { legend: Vec<Key>, figures: Vec<Figure> },
    HeatMaps { maps: Vec<HeatMapDrawing> },
    Images { images: Vec<Image> },
    Folded { title: String, image: Option<Image>, text: String },
}

#[derive(Serialize)]
struct Image {
    /// `png` or `gif`.
    format: &'static str,
    base64: String,
    caption: String,
}

impl Image {
    fn new(format: &'static str, file: &[u8], caption: &str) -> Self {
        Self { format, base64: markup::base64(file), caption: caption.to_owned() }
    }
}

impl Page {
    /// An empty page.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), lead: String::new(), sections: vec![Section::default()] }
    }

    /// Sets the sentence or two under the title.
    pub fn lead(self, text: &str) -> Self {
        Self { lead: text.to_owned(), ..self }
    }

    /// Starts a section.
    pub fn heading(mut self, text: &str) -> Self {
        self.sections.push(Section { heading: text.to_owned(), ..Section::default() });
        self
    }

    /// Puts a badge beside the last heading.
    pub fn status(mut self, status: Status) -> Self {
        self.section().status = Some(badge(status));
        self
    }

    /// Adds a paragraph, in which `backticks` set off code.
    pub fn paragraph(self, text: &str) -> Self {
        self.with(Block::Paragraph { text: text.to_owned() })
    }

    /// Adds lines in fixed-width type, if there are any.
    pub fn code(self, text: &str) -> Self {
        match text.trim_end() {
            "" => self,
            text => self.with(Block::Code { text: text.to_owned() }),
        }
    }

    /// Adds a row of large figures, each with its caption.
    pub fn facts(self, facts: &[(impl ToString, &str)]) -> Self {
        let facts =
            facts.iter().map(|(figure, caption)| (figure.to_string(), (*caption).to_owned()));
        self.with(Block::Facts { facts: facts.collect() })
    }

    /// Adds a table.
    pub fn table(self, table: Table) -> Self {
        self.with(Block::Table { table })
    }

    /// Adds the path of the plot's runs over its backdrops, if they have `x` and `y`.
    pub fn path(self, plot: &Plot) -> Self {
        self.figures(plot, plot.path().into_iter().collect())
    }

    /// Adds a chart over time for each of the plot's columns.
    pub fn charts(self, plot: &Plot) -> Self {
        self.figures(plot, plot.charts())
    }

    /// Adds heat maps side by side.
    pub(crate) fn heat_maps(self, maps: &[HeatMap]) -> Self {
        self.with(Block::HeatMaps { maps: maps.iter().map(HeatMap::drawing).collect() })
    }

    /// Adds screenshots side by side, each with its caption.
    pub fn screenshots(self, screenshots: &[(&Screenshot, &str)]) -> Self {
        let images =
            screenshots.iter().map(|(it, caption)| Image::new("png", &it.to_png(), caption));
        self.with(Block::Images { images: images.collect() })
    }

    /// Adds the GIF file that an [`Animation`](crate::Animation) has written.
    pub fn animation(self, gif: &[u8], caption: &str) -> Self {
        self.with(Block::Images { images: vec![Image::new("gif", gif, caption)] })
    }

    /// Adds a picture and fixed-width lines that show only once their title is clicked.
    pub(crate) fn folded(self, title: &str, png: Option<&[u8]>, text: &str) -> Self {
        let image = png.map(|png| Image::new("png", png, title));
        self.with(Block::Folded {
            title: title.to_owned(),
            image,
            text: text.trim_end().to_owned(),
        })
    }

    /// The finished page.
    pub fn html(&self) -> String {
        markup::render("page.html", self)
    }

    fn figures(self, plot: &Plot, figures: Vec<Figure>) -> Self {
        if figures.is_empty() {
            self
        } else {
            self.with(Block::Figures { legend: plot.legend(), figures })
        }
    }

    fn with(mut self, block: Block) -> Self {
        self.section().blocks.push(block);
        self
    }

    fn section(&mut self) -> &mut Section {
        self.sections.last_mut().expect("a page starts with a section")
    }
}
