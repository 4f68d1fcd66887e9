//! Excel workbooks, cell by cell, so that a far cell costs no more than a near one.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible};

use super::Grid;
use super::spelling::Look;
use super::workbook::{Sheet, Workbook, damaged, empty_grid, push_number};
use crate::Error;

pub(super) struct Xlsx<'a> {
    file: &'a str,
    workbook: calamine::Xlsx<Cursor<&'a [u8]>>,
}

impl<'a> Xlsx<'a> {
    pub(super) fn open(file: &'a str, bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { file, workbook: calamine::Xlsx::new(Cursor::new(bytes)).map_err(damaged)? })
    }
}

impl Workbook for Xlsx<'_> {
    fn sheets(&self) -> Vec<Sheet> {
        let sheet = |sheet: &calamine::Sheet| Sheet {
            name: sheet.name.clone(),
            is_hidden: sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet,
        };
        self.workbook.sheets_metadata().iter().map(sheet).collect()
    }

    fn grid(&mut self, index: usize) -> Result<Grid, Error> {
        let name = self.workbook.sheets_metadata()[index].name.clone();
        let mut grid = empty_grid(self.file, &name);
        let mut cells = self.workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            let place = cell.pos;
            match &cell.value {
                DataRef::Int(number) => push_number(&mut grid, place, &number.to_string())?,
                // The shortest decimal that is this float: what was typed, so 0.1 is 1/10.
                DataRef::Float(number) => push_number(&mut grid, place, &number.to_string())?,
                DataRef::String(text) if !text.is_empty() => grid.push(place, text, 0)?,
                DataRef::SharedString(text) => grid.push(place, text, 0)?,
                DataRef::Bool(truth) => {
                    grid.push_as(place, &truth.to_string().to_uppercase(), 0, Look::Text)?
                }
                DataRef::DateTime(date) => {
                    let (year, month, day, ..) = date.to_ymd_hms_milli();
                    grid.push_as(place, &format!("{year}-{month:02}-{day:02}"), 0, Look::Date)?;
                }
                DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                    grid.push_as(place, text, 0, Look::Date)?
                }
                DataRef::Error(code) => grid.push_as(place, &code.to_string(), 0, Look::Missing)?,
                // Programs that write workbooks leave formulas for a spreadsheet to work out.
                DataRef::Empty if cell.formula.is_some() => {
                    grid.push_as(
                        place,
                        &format!("={}", cell.formula.as_deref().unwrap_or_default()),
                        0,
                        Look::Faulty,
                    )?;
                }
                DataRef::Empty | DataRef::String(_) => {}
            }
        }
        Ok(grid)
    }
}
