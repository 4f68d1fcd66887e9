//! What xlsx and ods share: the guard on the archive, the choice of a sheet, and stored numbers.

use std::io::{Cursor, Read};

use saddlepoint_math::{Bytes, Literal};
use zip::ZipArchive;

use super::spelling::Look;
use super::{Grid, ods, xlsx};
use crate::Error;
use crate::input::{ReadingOptions, Source, limits};
use crate::wording::{quoted, suggestion};

/// A cover sheet may hold a year or a version, but not this many numbers.
const TABLE_NUMBERS: usize = 4;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

#[derive(Clone)]
pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
}

pub(super) trait Workbook {
    fn sheets(&self) -> Vec<Sheet>;

    /// The cells of the sheet at `index`.
    fn grid(&mut self, index: usize) -> Result<Grid, Error>;
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    let reason: String = reason.to_string().chars().take(120).collect();
    Error::input(
        format!("this workbook cannot be read ({reason})"),
        "open it in a spreadsheet, and save it as xlsx, ods or CSV",
    )
}

pub(super) fn empty_grid(file: &str, sheet: &str) -> Grid {
    Grid::new(Source::file(&format!("{file}, sheet {}", quoted(sheet)), String::new()), None)
}

/// Adds a number that the workbook stores as one, so that no locale bears on it.
pub(super) fn push_number(grid: &mut Grid, place: (u32, u32), literal: &str) -> Result<(), Error> {
    match Literal::new(literal) {
        Ok(_) => grid.push_as(place, literal, 0, Look::Plain),
        Err(_) => grid.push_as(place, literal, 0, Look::Faulty),
    }
}

pub(crate) fn read(
    name: &str,
    bytes: &[u8],
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Grid, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    if archive.index_for_name("content.xml").is_some() {
        choose_sheet(ods::Ods::read(name, &mut archive)?, options, notes)
    } else {
        choose_sheet(xlsx::Xlsx::open(name, bytes)?, options, notes)
    }
}

/// Adds up the sizes that the archive declares, and then makes sure that they are true.
fn check_unpacked_size(archive: &mut Archive<'_>) -> Result<(), Error> {
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if total > limits::UNPACKED_BYTES {
        let message = format!(
            "this workbook unpacks to {}, and the limit is {}",
            Bytes(total),
            Bytes(limits::UNPACKED_BYTES)
        );
        return Err(Error::input(message, "copy the table into a new workbook, or save it as CSV"));
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let declared = part.size();
        if std::io::copy(&mut part.take(declared + 1), &mut std::io::sink()).map_err(damaged)? > declared {
            return Err(damaged("it unpacks to more than it declares"));
        }
    }
    Ok(())
}

fn choose_sheet(
    mut workbook: impl Workbook,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Grid, Error> {
    let sheets = workbook.sheets();
    let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
    if let Some(wanted) = &options.sheet {
        let by_name = names.iter().position(|name| name == wanted);
        let by_case =
            || names.iter().position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let by_position =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
        let missing = || {
            Error::input(format!("there is no sheet {}", quoted(wanted)), suggestion(wanted, &names))
                .of("sheet")
        };
        return workbook.grid(by_name.or_else(by_case).or_else(by_position).ok_or_else(missing)?);
    }
    let mut best: Option<(usize, usize, Grid)> = None;
    for index in (0..sheets.len()).filter(|&index| !sheets[index].is_hidden) {
        let grid = workbook.grid(index)?;
        let numbers = grid.count_numbers();
        if best.as_ref().is_none_or(|(most, ..)| numbers > *most) {
            best = Some((numbers, index, grid));
        }
        if numbers >= TABLE_NUMBERS {
            break;
        }
    }
    let (_, index, grid) =
        best.ok_or_else(|| Error::input("this workbook shows no sheet", "name one with sheet="))?;
    if names.len() > 1 {
        let others: Vec<String> =
            (0..names.len()).filter(|&i| i != index).take(10).map(|i| quoted(names[i])).collect();
        notes.push(format!(
            "read the sheet {}; sheet= picks another: {}",
            quoted(names[index]),
            others.join(", ")
        ));
    }
    Ok(grid)
}
