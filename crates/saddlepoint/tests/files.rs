//! Game files, workbooks and arguments. Text tables are tested beside their reader.

use std::io::{Cursor, Write};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use saddlepoint::{Context, Request, Value};
use zip::write::SimpleFileOptions;

/// The value of the game, or the error.
fn value(request: Request) -> Result<String, String> {
    let solved = request.load(&mut Vec::new()).and_then(|description| description.solve(&Context::default()));
    match &solved.map_err(|error| error.to_string())?.answer()["value"] {
        Value::Rational(value) => Ok(value.to_string()),
        other => Err(format!("the value is {other:?}")),
    }
}

#[track_caller]
fn check_refused(request: Request, parts: &[&str]) {
    let error = value(request).unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

fn json(payoffs: &str) -> Request {
    Request::bytes("g.json", format!("{{\"game\": \"matrix\",\n\"payoffs\": {payoffs}}}"))
}

fn toml(payoffs: &str) -> Request {
    Request::bytes("g.toml", format!("game = \"matrix\"\npayoffs = {payoffs}\n"))
}

fn argument(payoffs: &str) -> Request {
    Request::game("matrix").argument(format!("payoffs={payoffs}"))
}

#[test]
fn no_number_passes_through_a_float() {
    let long = "123456789012345678901234567890123456789";
    for syntax in [json, toml, argument] {
        assert_eq!(value(syntax(&format!("[[{long}]]"))).unwrap(), long);
        assert_eq!(
            value(syntax("[[0.10000000000000000001]]")).unwrap(),
            "10000000000000000001/100000000000000000000"
        );
        assert_eq!(value(syntax("[[1e-400]]")).unwrap(), format!("1/1{}", "0".repeat(400)));
        assert_eq!(value(syntax("[[9, 9, 9, 9, 9, 9, 9, 9, 9, \"-7/12\", 9, \"−1/2\"],]")).unwrap(), "-7/12");
    }
    assert_eq!(value(argument("[[1/3, .5]]")).unwrap(), "1/3");
    assert_eq!(value(toml("[[1_000, +1_0.5, 0xff]]")).unwrap(), "21/2");
}

#[test]
fn a_fault_is_named_with_its_parameter_and_place() {
    for syntax in [json, toml, argument] {
        check_refused(syntax("[[1, 2], [3]]"), &["`payoffs`", "row 2 has 1 number, but row 1 has 2"]);
        check_refused(
            syntax("[[1, \"1/0\"], [3, 4]]"),
            &["`payoffs`, row 1, column 2", "\"1/0\" divides by zero"],
        );
        check_refused(
            syntax("[[1, 2, 3, 4, 5, 6, 7, 8, 9, nan]]"),
            &["row 1, column 10", "\"nan\" is not a number"],
        );
        check_refused(syntax("[[1e999999999]]"), &["1e999999999", "exponent"]);
        check_refused(syntax("[]"), &["`payoffs`", "empty"]);
        check_refused(syntax("[1, 2]"), &["`payoffs`, item 1", "a list of rows"]);
        check_refused(syntax(&"[".repeat(100_000)), &["nested"]);
        check_refused(syntax("[[1]]").argument("rows=a,b"), &["`rows`", "2 labels for 1 row"]);
        check_refused(syntax("[[1]]").argument("row=a"), &["unknown key \"row\"", "did you mean `rows`?"]);
    }
    check_refused(json("[[1,\n true]]"), &["g.json, line 3", "true"]);
    check_refused(json("[[1]], \"payoffs\": [[2]]"), &["line 2", "twice"]);
    check_refused(toml("[[1/3]]"), &["g.toml, line 2", "\"1/3\""]);
    check_refused(Request::bytes("g.toml", format!("{}b = 1", "a.".repeat(100_000))), &["g.toml"]);
    check_refused(Request::bytes("g.toml", "payoffs = [[1]]"), &["`game` is missing"]);
    check_refused(Request::game("matrx"), &["did you mean `matrix`?"]);
    check_refused(Request::bytes("t.csv", "1e1000,".repeat(1_000_000)), &["digits", "limit"]);
}

#[test]
fn a_format_is_told_by_its_content() {
    for text in [
        "game = 'matrix'\npayoffs = [[5]]",
        "// a game\n{\"game\": \"matrix\", \"payoffs\": [[5]],}",
        "[[5]]",
        "5",
    ] {
        assert_eq!(value(Request::bytes("standard input", text)).unwrap(), "5");
    }
}

#[test]
fn a_game_file_names_its_table_and_arguments_override_both() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game.toml");
    std::fs::write(folder.path().join("t.csv"), "1,234;2\n").unwrap();
    std::fs::write(&game, "game = 'matrix'\nfile = 't.csv'\ndecimal = 'comma'\n").unwrap();
    assert_eq!(value(Request::path(&game)).unwrap(), "617/500");
    assert_eq!(value(Request::path(&game).argument("decimal=point")).unwrap(), "2");
    assert_eq!(value(Request::path(&game).argument("payoffs=[[8]]")).unwrap(), "8");
    check_refused(
        Request::path(folder.path().join("gmae.toml")),
        &["cannot read", "did you mean", "game.toml"],
    );
    check_refused(
        Request::game("matrix").argument(format!("file={}", game.display())),
        &["cannot be read here"],
    );
    std::fs::write(&game, "game = 'matrix'\nfile = 'game.toml'\n").unwrap();
    check_refused(Request::path(&game), &["cannot name a third"]);
}

fn xlsx(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "Made in")
        .unwrap()
        .write(0, 1, 2024)
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Game").unwrap();
    sheet.write_row(2, 2, ["left", "right"]).unwrap().write_column(3, 1, ["high", "low"]).unwrap();
    sheet.write_row_matrix(3, 2, [[0.1, 0.7], [0.3, 0.2]]).unwrap();
    fill(sheet);
    workbook.add_worksheet().set_name("Other").unwrap().write_row(0, 0, ["1/3", "5"]).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn an_excel_workbook_gives_its_numbers_as_typed() {
    let book = |bytes: Vec<u8>| Request::bytes("b.xlsx", bytes);
    assert_eq!(value(book(xlsx(|_| {}))).unwrap(), "19/70");
    for sheet in ["sheet=Other", "sheet=other", "sheet=3"] {
        assert_eq!(value(book(xlsx(|_| {})).argument(sheet)).unwrap(), "1/3");
    }
    check_refused(book(xlsx(|_| {})).argument("sheet=Gane"), &["did you mean `Game`?"]);
    let date = ExcelDateTime::from_ymd(2024, 1, 3).unwrap();
    let dated = xlsx(|sheet| {
        _ = sheet.write_with_format(4, 3, &date, &Format::new().set_num_format("d-mmm")).unwrap()
    });
    check_refused(book(dated), &["sheet \"Game\", row 5, column 4", "is a date", "'1/3"]);
    check_refused(book(xlsx(|sheet| _ = sheet.clear_cell(4, 3))), &["row 5, column 4", "empty"]);
    check_refused(book(xlsx(|sheet| _ = sheet.write(1_000_000, 16_000, 1).unwrap())), &["b.xlsx"]);
    check_refused(book(xlsx(|_| {})[..2000].to_vec()), &["cannot be read"]);
}

fn ods(rows: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("content.xml", SimpleFileOptions::default()).unwrap();
    write!(archive, r#"<office:body><table:table table:name="S">{rows}</table:table></office:body>"#)
        .unwrap();
    archive.finish().unwrap().into_inner()
}

fn ods_row(repeats: u32, cells: &[(u32, &str)]) -> String {
    let cell = |&(repeats, content): &(u32, &str)| {
        let stored = if content.parse::<f64>().is_ok() {
            format!(r#"office:value-type="float" office:value="{content}""#)
        } else {
            String::new()
        };
        let comment = "<office:annotation><text:p>a comment</text:p></office:annotation>";
        format!(
            r#"<table:table-cell table:number-columns-repeated="{repeats}" {stored}>{comment}<text:p>{content}</text:p></table:table-cell>"#
        )
    };
    format!(
        r#"<table:table-row table:number-rows-repeated="{repeats}">{}</table:table-row>"#,
        cells.iter().map(cell).collect::<String>()
    )
}

#[test]
fn an_opendocument_sheet_has_its_repeats_written_out_within_the_limit() {
    let rows = [
        ods_row(3, &[(1024, "")]),
        ods_row(1, &[(2, ""), (1, "R&amp;D"), (2, "0.1"), (1, "7/10"), (16_000, "")]),
        ods_row(1, &[(2, ""), (1, "low"), (2, "0.3"), (1, "0.2")]),
        ods_row(1_000_000, &[(16_000, "")]),
    ];
    let request = Request::bytes("b.ods", ods(&rows.concat()));
    let solved = request.clone().load(&mut Vec::new()).unwrap().solve(&Context::default()).unwrap();
    assert!(solved.report().to_html().contains(">R&amp;D<"));
    assert_eq!(value(request).unwrap(), "19/70");
    check_refused(Request::bytes("b.ods", ods(&ods_row(1_000_000, &[(16_000, "1")]))), &["cells", "limit"]);
}

#[test]
fn a_workbook_that_unpacks_to_too_much_is_refused() {
    let declaring = |size: u32| {
        let mut bytes = ods(&" ".repeat(100_000));
        let directory = bytes.windows(4).rposition(|four| four == b"PK\x01\x02").unwrap();
        bytes[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
        Request::bytes("b.ods", bytes)
    };
    check_refused(declaring(4_000_000_000), &["unpacks to 4 GB", "limit"]);
    check_refused(declaring(100), &["cannot be read"]);
}

/// Set `SADDLEPOINT_MUTATIONS` for a longer run.
#[test]
fn damaged_files_are_answered_or_refused_and_never_panic() {
    let samples = [
        "Title\n,L,R,min\nup,3,-1.5,-1.5\n\"do,wn\",-2,1/3,-2\nmax,3,1/3,\n\nSource: x",
        "sep=;\n1,5;(2)\n1.234,5;50%\n",
        "| | L | R |\n|--|--|--|\n| **a** | 1 | −2 |\n| b | ½ | 4 |",
        "# c\n   0  1\n0  3 -1\n1 -2  1",
        "A = np.array([[1, Fraction(1, 2)], ['3', 4]], dtype=object)",
        "NFG 1 R \"t\" { \"P\" \"Q\" } { 2 2 } 1 2 3 4 0 0 1 2",
        "NFG 1 D \"\" { \"P\" \"Q\" \"\\\"\" } { { \"a\" \"b\" } 1 2 } \"c\" { { \"o\" 1, 2/3 .5 } } 1 0 0 1",
        ",L,R\nu,(3, 3),\"0;5\"\nd,(5,0),(1,1)",
        "A,B,payoff: A,payoff: B\nu,l,1,2\nd,l,3,4",
        "rows: A / columns: B,1,'=2\n1,3,4",
        "A = [1 2 ...\n 3; 4 5 6] % c",
        "{\"game\": \"matrix\", /* c */ \"payoffs\": [[1, \"2\"], [3e1, 0]], \"rows\": [\"a\\n\", 'é']}",
        "game = \"matrix\"\npayoffs = [[1, 0.5], [\"1/3\", 4]]\ncolumns = ['a', 'b']",
    ];
    let pieces: Vec<&str> =
        ",~;~\t~ ~\n~\n\n~\"~'~[~]~(~)~{~}~|~\\~#~# ~%~-~/~.~e~0~1~x~=~:~é~−~\u{a0}~\0~```~max~nan"
            .split('~')
            .collect();
    let options = [
        "row_labels=true",
        "row_labels=false",
        "column_labels=true",
        "column_labels=false",
        "range=B2:C3",
        "separator=é",
        "separator=space",
        "decimal=comma",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..std::env::var("SADDLEPOINT_MUTATIONS").map_or(3000, |count| count.parse().unwrap()) {
        let mut text = samples.choose(&mut random).unwrap().to_string();
        for _ in 0..random.random_range(1..6) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + [0, 0, 1, 2, 9].choose(&mut random).unwrap());
            text.replace_range(
                start..end,
                if random.random() { pieces.choose(&mut random).unwrap() } else { "" },
            );
        }
        let chosen: Vec<&str> = options.into_iter().filter(|_| random.random_ratio(1, 12)).collect();
        let outcome = std::panic::catch_unwind(|| {
            let request = chosen
                .iter()
                .fold(Request::bytes("t", text.clone()), |request, &option| request.argument(option));
            let solved =
                request.load(&mut Vec::new()).and_then(|description| description.solve(&Context::default()));
            solved.map(|solved| solved.report().to_markdown()).is_ok_and(|report| report.is_empty())
        });
        assert!(matches!(outcome, Ok(false)), "{text:?} with {chosen:?}");
    }
}

#[test]
fn a_long_row_of_json_reads_alike_with_and_without_spaces() {
    let long = "7".repeat(300);
    for end in
        ["-9", "-9,", "-9.5", "-9,\"-19/2\"", "-9,,", "-9,[1]", "-9-", "-9,1e1001", &format!("-{long}")]
    {
        let [tight, loose] = [",", " , "].map(|mark| {
            let row = format!("1,2,3,4,5,6,7,8,9,10,11,{end}").replace(',', mark);
            let request = Request::game("matrix").json_argument("payoffs", &format!("[[{row}]]"));
            let solved = request.load(&mut Vec::new()).and_then(|game| game.solve(&Context::default()));
            solved.map(|solved| solved.answer()).ok()
        });
        assert_eq!(tight, loose, "{end}");
        assert_eq!(tight.is_some(), !["-9,,", "-9,[1]", "-9-", "-9,1e1001"].contains(&end), "{end}");
    }
}
