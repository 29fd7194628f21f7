//! Goes through a sheet twice: to learn what its columns hold, and to write the table. It blocks.

use std::{fs::File, mem::take};

use leadwire_sdk::{
    Failure, LongContext, Outcome,
    expr::{First, zone},
    table::{BadRows, Column, Kind, Rows, Shape, TableWriter},
};
use tokio::runtime::Handle;

use super::{
    Read, ReadTable,
    column::{Leaning, Reader, Spelling},
    footer::Footer,
    header::Header,
    sheet::{Line, Sheet},
    survey::{Survey, proven},
};

const MAX_REMARKS: usize = 5;
const ROWS_BETWEEN_REPORTS: u64 = 2000;

/// The rows below the header.
struct Body<'a> {
    sheet: Sheet,
    header: Header,
    context: &'a LongContext,
    most: u64,
}

pub fn table(step: &ReadTable, content: File, context: &LongContext, most: u64) -> Outcome<Read> {
    let mut sheet = Sheet::open(content, step)?;
    let header = Header::find(&mut sheet, step.header_row)?;
    if header.has_title {
        context
            .note(format!("Row {} names the columns, so what is above it is left out.", header.line.number));
    }
    let mut body = Body { sheet, header, context, most };
    let (surveys, total) = body.survey()?;
    let is_used = |column: &usize| surveys[*column].filled > 0 || body.header.line.text(*column).is_some();
    let used: Vec<usize> = (0..surveys.len()).filter(is_used).collect();
    let numbering = step.row_numbers.then_some(Shape::SHEET_ROW);
    let names = body.header.names(&used, numbering.as_slice());
    let mut shape = Shape::new(names.iter().map(|name| Column::new(name, Kind::Text)).collect());
    let surveys: Vec<_> =
        names.iter().zip(&used).map(|(name, column)| (name.as_str(), &surveys[*column])).collect();
    let readers = readers(step, &shape, &surveys, &body.sheet)?;
    let remarks =
        readers.iter().zip(&surveys).filter_map(|(reader, (name, survey))| reader.remark(name, survey));
    remarks.take(MAX_REMARKS).for_each(|remark| context.note(remark));
    surveys
        .iter()
        .find_map(|(name, survey)| survey.cut_short(name))
        .into_iter()
        .for_each(|warning| context.warn(warning));

    let (runtime, mut bad) = (Handle::current(), BadRows::new(&context.files, &shape));
    shape.columns.iter_mut().zip(&readers).for_each(|(column, reader)| column.kind = reader.kind);
    shape.columns.extend(numbering.map(|name| Column::new(name, Kind::Integer)));
    let mut good = TableWriter::new(&context.files, Shape { guessed: step.types.is_empty(), ..shape });
    let (mut rows, mut bad_rows) = (Rows::default(), Rows::default());
    body.each("Reading", Some(total), &mut |line, flaw| {
        let read = |((column, reader), name): ((&usize, &Reader), &String)| {
            let cell = line.cells.get(*column).filter(|cell| !cell.text.is_empty());
            cell.map(|cell| reader.read(cell)).transpose().map_err(|why| format!("In “{name}”, {why}."))
        };
        let cells = flaw.map_or_else(|| used.iter().zip(&readers).zip(&names).map(read).collect(), Err);
        match cells as Result<Vec<_>, String> {
            Ok(cells) => rows.push(cells.into_iter().chain(numbering.map(|_| Some(line.number.to_string())))),
            Err(cause) => {
                BadRows::note_cells(&mut bad_rows, line.number, used.iter().map(|at| line.text(*at)), &cause);
            }
        }
        if rows.is_full() || bad_rows.is_full() {
            runtime.block_on(good.append(take(&mut rows)))?;
            runtime.block_on(bad.append(take(&mut bad_rows)))?;
        }
        Ok(())
    })?;
    runtime.block_on(async {
        good.append(rows).await?;
        bad.append(bad_rows).await?;
        let table = good.finish().await?;
        Ok(Read { row_count: table.row_count, table, failed: bad.finish().await? })
    })
}

fn readers(
    step: &ReadTable,
    shape: &Shape,
    surveys: &[(&str, &Survey)],
    sheet: &Sheet,
) -> Outcome<Vec<Reader>> {
    let mut stated = vec![None; surveys.len()];
    for (index, typed) in step.types.iter().enumerate() {
        let column =
            shape.require(&typed.column).map_err(|failure| failure.at(format!("/types/{index}/column")))?;
        stated[column] = Some(typed.kind);
    }
    let numeric = surveys.iter().filter(|(name, survey)| survey.is_numeric(name));
    let zone = step.timezone.as_deref().map(zone::named).transpose();
    let spelling = Spelling {
        numbers: Leaning {
            stated: step.mark().map(|mark| usize::from(mark == ',')),
            shown: proven(numeric.map(|(_, survey)| survey.numbers.only)),
        },
        dates: Leaning {
            stated: step.first().map(|first| usize::from(matches!(first, First::Month))),
            shown: proven(
                surveys
                    .iter()
                    .filter(|(_, survey)| !survey.has_short_years)
                    .map(|(_, survey)| survey.dates.only),
            ),
        },
        points_are_decimal: matches!(sheet, Sheet::Delimited(file) if file.separator == b','),
        zone: zone.map_err(|message| Failure::invalid("/timezone", message))?,
    };
    let decide =
        |((name, survey), stated): (&(&str, &Survey), _)| Reader::decide(name, survey, stated, &spelling);
    surveys.iter().zip(stated).map(decide).collect()
}

impl Body<'_> {
    /// Gives a survey of each column, and the count of rows.
    fn survey(&mut self) -> Outcome<(Vec<Survey>, u64)> {
        let named = self.header.line.filled().last().map_or(0, |(column, _)| column + 1);
        let (mut surveys, mut total, mut errors, mut first_error) =
            (vec![Survey::default(); named], 0, 0, None);
        let left_out = self.each("Looking through the file", None, &mut |line, flaw| {
            total += 1;
            for (column, cell) in line.filled().filter(|_| flaw.is_none()) {
                surveys.resize(surveys.len().max(column + 1), Survey::default());
                surveys[column].add(line.number, cell);
            }
            errors += line.cells.iter().filter(|cell| cell.is_error).count();
            first_error = first_error.or((errors > 0).then_some(line.number));
            Ok(())
        })?;
        left_out.into_iter().for_each(|sentence| self.context.note(sentence));
        if let Some(row) = first_error {
            let note =
                format!("Cells with an error such as #N/A count as empty: {errors}, from row {row} on.");
            self.context.note(note);
        }
        Ok((surveys, total))
    }

    /// Visits each row, with what is wrong with it as a whole. Says what it has left out below them.
    fn each(
        &mut self,
        doing: &str,
        total: Option<u64>,
        visit: &mut dyn FnMut(&Line, Option<String>) -> Outcome<()>,
    ) -> Outcome<Vec<String>> {
        let Self { sheet, header, context, most } = self;
        // In a workbook, no cell can have slipped into the next column.
        let width = (matches!(sheet, Sheet::Delimited(_)) && header.line.number > 0)
            .then_some(header.line.cells.len());
        let flaw = |line: &Line| {
            let surplus = width.and_then(|width| line.filled().find(|(column, _)| *column >= width));
            line.flaw.map(String::from).or(surplus.map(|(_, cell)| {
                format!(
                    "It has more cells than the header: “{:.100}” is left over. A cell may lack its quotes.",
                    cell.text
                )
            }))
        };
        let (mut done, mut footer) = (0, Footer::new(width > Some(1)));
        sheet.each(&mut |line| {
            if !header.precedes(line) {
                return Ok(true);
            }
            let (earlier, is_held) = footer.offer(line);
            for line in earlier.iter().chain((!is_held).then_some(line)) {
                visit(line, flaw(line))?;
            }
            done += 1;
            if done % ROWS_BETWEEN_REPORTS == 0 {
                context.progress(doing, done, total, "rows");
            }
            if context.is_stopped() {
                Err(Failure::retry("STOPPED", "The run is stopping."))
            } else {
                Ok(done < *most)
            }
        })?;
        let (last, left_out) = footer.finish();
        last.iter().try_for_each(|line| visit(line, flaw(line)))?;
        Ok(left_out)
    }
}
