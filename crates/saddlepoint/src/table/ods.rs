//! OpenDocument spreadsheets.
//!
//! `calamine` writes out repeated cells before any limit of ours can apply, so that a file of a kilobyte can take
//! gigabytes. Reading the XML here bounds that, and keeps each number as it is stored.

use std::io::BufReader;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::Grid;
use super::spelling::Look;
use super::workbook::{Archive, Sheet, Workbook, damaged, empty_grid, push_number};
use crate::Error;
use crate::input::limits;

pub(super) struct Ods {
    file: String,
    sheets: Vec<(Sheet, Vec<Run>)>,
}

/// A block of equal cells.
#[derive(Default)]
struct Run {
    row: u32,
    rows: u32,
    column: u32,
    columns: u32,
    /// `None` for typed text, whose look is yet to be found.
    look: Option<Look>,
    text: String,
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, Error> {
    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Explicit1_0).map_err(damaged)?.into_owned()))
}

fn repeats(tag: &BytesStart<'_>, name: &str) -> Result<u32, Error> {
    attribute(tag, name)?.map_or(Ok(1), |count| count.parse().map_err(damaged))
}

impl Ods {
    pub(super) fn read(file: &str, archive: &mut Archive<'_>) -> Result<Self, Error> {
        let mut reader =
            quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(damaged)?));
        reader.config_mut().expand_empty_elements = true;
        let mut content = Content::default();
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) => content.open(&tag)?,
                Event::End(_) => content.close()?,
                Event::Text(text) => content.write(&text.xml10_content()),
                Event::GeneralRef(entity) => {
                    content.write(
                        &quick_xml::escape::unescape(&format!("&{};", entity.xml10_content()))
                            .map_err(damaged)?,
                    );
                }
                Event::Eof => return Ok(Self { file: file.to_owned(), sheets: content.sheets }),
                _ => {}
            }
            buffer.clear();
        }
    }
}

/// The state of a pass through `content.xml`.
#[derive(Default)]
struct Content {
    sheets: Vec<(Sheet, Vec<Run>)>,
    cell: Run,
    cells: usize,
    depth: usize,
    /// The depths of the open cell and of its open paragraph. A comment's paragraphs lie deeper.
    cell_depth: Option<usize>,
    paragraph_depth: Option<usize>,
    style: String,
    hidden_styles: std::collections::HashSet<String>,
}

impl Content {
    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(limits::exceeded(limits::NESTING, "levels of nesting"));
        }
        match (tag.name().as_ref(), self.cell_depth) {
            ("style:style", None) => self.style = attribute(tag, "style:name")?.unwrap_or_default(),
            ("style:table-properties", None)
                if attribute(tag, "table:display")?.as_deref() == Some("false") =>
            {
                self.hidden_styles.insert(self.style.clone());
            }
            ("table:table", None) => {
                let is_hidden = attribute(tag, "table:style-name")?
                    .is_some_and(|style| self.hidden_styles.contains(&style));
                self.sheets.push((
                    Sheet { name: attribute(tag, "table:name")?.unwrap_or_default(), is_hidden },
                    Vec::new(),
                ));
                self.cell = Run::default();
                self.cells += 1;
            }
            ("table:table-row", None) => {
                let row = self.cell.row.saturating_add(self.cell.rows);
                self.cell = Run { row, rows: repeats(tag, "table:number-rows-repeated")?, ..Run::default() };
            }
            ("table:table-cell" | "table:covered-table-cell", None) => {
                self.cell_depth = Some(self.depth);
                self.cell.column = self.cell.column.saturating_add(self.cell.columns);
                self.cell.columns = repeats(tag, "table:number-columns-repeated")?;
                let is_error = attribute(tag, "calcext:value-type")?.as_deref() == Some("error");
                let value = attribute(tag, "office:value")?;
                (self.cell.look, self.cell.text) =
                    match (attribute(tag, "office:value-type")?.as_deref(), value) {
                        _ if is_error => (Some(Look::Missing), String::new()),
                        (Some("float" | "percentage" | "currency"), Some(value)) => {
                            (Some(Look::Plain), value)
                        }
                        (Some("date" | "time"), _) => (Some(Look::Date), String::new()),
                        _ => (None, String::new()),
                    };
            }
            ("text:p", Some(depth)) if depth + 1 == self.depth => {
                self.paragraph_depth = Some(self.depth);
                if !self.cell.text.is_empty() {
                    self.write("\n");
                }
            }
            ("text:s" | "text:tab" | "text:line-break", _) => self.write(" "),
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if self.paragraph_depth.is_some() && self.cell.look != Some(Look::Plain) {
            self.cell.text.push_str(text);
        }
    }

    fn close(&mut self) -> Result<(), Error> {
        self.paragraph_depth.take_if(|depth| *depth == self.depth);
        if self.cell_depth.take_if(|depth| *depth == self.depth).is_some()
            && !self.cell.text.trim().is_empty()
            && let Some((_, runs)) = self.sheets.last_mut()
        {
            self.cells =
                self.cells.saturating_add(self.cell.rows.max(1) as usize * self.cell.columns.max(1) as usize);
            runs.push(Run { text: std::mem::take(&mut self.cell.text), ..self.cell });
        }
        self.depth = self.depth.saturating_sub(1);
        if self.cells > limits::NUMBERS { Err(limits::exceeded(limits::NUMBERS, "cells")) } else { Ok(()) }
    }
}

impl Workbook for Ods {
    fn sheets(&self) -> Vec<Sheet> {
        self.sheets.iter().map(|(sheet, _)| sheet.clone()).collect()
    }

    fn grid(&mut self, index: usize) -> Result<Grid, Error> {
        let (sheet, runs) = &self.sheets[index];
        let mut grid = empty_grid(&self.file, &sheet.name);
        for runs in runs.chunk_by(|a, b| a.row == b.row) {
            for row in runs[0].row..runs[0].row.saturating_add(runs[0].rows) {
                for run in runs {
                    for place in
                        (run.column..run.column.saturating_add(run.columns)).map(|column| (row, column))
                    {
                        match run.look {
                            Some(Look::Plain) => push_number(&mut grid, place, &run.text)?,
                            Some(look) => grid.push_as(place, &run.text, 0, look)?,
                            None => grid.push(place, &run.text, 0)?,
                        }
                    }
                }
            }
        }
        Ok(grid)
    }
}
