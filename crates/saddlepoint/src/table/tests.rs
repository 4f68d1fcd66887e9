//! Text tables as people have them, each with the one right reading or the message that it must get.

use crate::input::{Kind, Node};
use crate::{Context, Rational, Request};

fn flat(node: &Node, separator: &str) -> String {
    match &node.kind {
        Kind::Numbers(numbers) => numbers
            .iter()
            .map(|text| text.parse::<Rational>().unwrap().to_string())
            .collect::<Vec<_>>()
            .join(" "),
        Kind::List(items) => {
            items.iter().map(|item| flat(item, separator)).collect::<Vec<_>>().join(separator)
        }
        Kind::Text(text) => text.clone(),
        other => panic!("a table gave {other:?}"),
    }
}

/// `payoffs | row labels | column labels`, and the notes; or the error.
fn read(bytes: &[u8], arguments: &str) -> Result<(String, String), String> {
    let request = arguments.split_whitespace().fold(Request::bytes("t.csv", bytes), Request::argument);
    let mut notes = Vec::new();
    let description = request.load(&mut notes).map_err(|error| error.to_string())?;
    description.solve(&Context::default()).map_err(|error| error.to_string())?;
    let Kind::Map(fields) = &description.parameters.kind else { panic!("the parameters are a map") };
    let part =
        |key: &str, separator: &str| fields.get(key).map(|node| flat(node, separator)).unwrap_or_default();
    let reading = [
        [part("payoffs", "; "), part("column_payoffs", "; ")]
            .join(" & ")
            .trim_end_matches([' ', '&'])
            .to_owned(),
        part("rows", ","),
        part("columns", ","),
    ]
    .join(" | ");
    Ok((reading.trim_end_matches([' ', '|']).to_owned(), notes.join("\n")))
}

/// Each text, with its arguments after `@` if it has any, must read as `expected`.
#[track_caller]
fn check(expected: &str, texts: &[&str]) {
    let reading = |text: &str| {
        let (text, arguments) = text.split_once('@').unwrap_or((text, ""));
        read(text.as_bytes(), arguments).map(|(reading, _)| reading)
    };
    let wrong =
        texts.iter().map(|text| (text, reading(text))).filter(|(_, found)| found.as_deref() != Ok(expected));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "expected {expected:?}, but {wrong:#?}");
}

/// Each text must be refused with a message that has all the given parts.
#[track_caller]
fn check_refused(cases: &[(&str, &[&str])]) {
    let outcome = |text: &str| {
        let (text, arguments) = text.split_once('@').unwrap_or((text, ""));
        read(text.as_bytes(), arguments)
    };
    let is_right = |text: &str, parts: &[&str]| {
        outcome(text).is_err_and(|error| parts.iter().all(|part| error.contains(part)))
    };
    let wrong: Vec<_> = cases
        .iter()
        .filter(|(text, parts)| !is_right(text, parts))
        .map(|(text, _)| (text, outcome(text)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn separators_line_ends_and_surroundings() {
    check(
        "3 -1 0; -2 1 4",
        &[
            "3,-1,0\n-2,1,4\n",
            "3;-1;0\r\n-2;1;4",
            "3\t-1\t0\r-2\t1\t4\r",
            "3, -1, 0\r\r\n-2, 1, 4\r\r\n",
            "\u{feff}\"3\",\"-1\", \"0\"\n\"-2\",\"1\",\"4\"\n\u{1a}",
            "   3  -1   0\n  -2   1   4\n",
            "3\u{a0}-1\u{a0}0\n-2\u{a0}1\u{a0}4\n",
            "3 -1\t0\n-2\t1 4\n",
            "3|-1|0\n-2|1|4",
            "3:-1:0\n-2:1:4@separator=:",
            "sep=;\n3;-1;0\n-2;1;4",
            "\n\n,,,,\n,3,-1,0,\n,-2,1,4,\n,,,,\n",
            "Homework 3\n3,-1,0\n-2,1,4\n",
            "Homework 3\n3 -1 0\n-2 1 4\n",
            "Homework 3 problem 2\n\n3\t-1\t0\n-2\t1\t4\n",
            "My game\n3 -1 0\n-2 1 4\n",
            "Exported:,2024\nBy:,Ann\n\n3,-1,0\n-2,1,4\n\nSource: a textbook\n",
            "# saved by a script\n3.0e+00 -1.0e+00 0.0e+00\n# half way\n-2.0e+00 1.0e+00 4.0e+00\n",
            "```csv\n3,-1,0\n-2,1,4\n```\n",
            "A =\n\n     3    -1     0\n    -2     1     4\n\n",
            "9,9,9,9\n9,3,-1,0\n9,-2,1,4\nx,y@range=B2:D3",
            "3,−1,0\n–2,１,4",
            "3,(1),0\n2-,+1,$4",
            "3*,-1,0\n-2*,1,4",
            "3,-1,0;\n-2,1,4;\n",
            "3 -1 0;\n-2 1 4\n",
            "[ 3 -1  0]\n[-2  1  4]\n",
            "\\begin{pmatrix}\n3 & -1 & 0 \\\\\n-2 & 1 & 4\n\\end{pmatrix}",
            "2024-01-03\n3,-1,0\n-2,1,4",
        ],
    );
    check("1 2", &[&format!("{}1 2", "a line of prose\n".repeat(200))]);
    check("7", &["7", "Title\n\n7@column_labels=false", "[[7]]"]);
    check("1; 2; 3", &["1\n2\n3\n", "[1; 2; 3]"]);
    check("1 2 3", &["1,2,3", "[1, 2, 3]"]);
}

#[test]
fn matrices_from_programming_languages() {
    check(
        "3 -1/2; -2 1",
        &[
            "[[3, -0.5], [-2, 1]]",
            "[\n  [3, \"-1/2\"],  # first\n  [-2, 1],\n]\n",
            "import numpy as np\nA = np.array([[3, -1/2], [-2, 1]], dtype=float)",
            "array([[ 3. , -0.5],\n       [-2. ,  1. ]])",
            "[[ 3.  \n  -0.5]\n [-2.   1. ]]",
            "[[Fraction(3), Fraction(-1, 2)], [-2, 1]]",
            "((3, -.5), (-2, 1))",
            "{{3, -1/2}, {-2, 1}}",
            "A = [3 -0.5; -2 1];",
            "% payoffs\nA = [3, ...\n -0.5 % first\n -2, 1\n];",
            "[[3, −0.5], [−2, 1]]",
            "[3 -1//2; -2 1]",
            "[[np.int64(3), np.float64(-0.5)], [-2, 1]]",
        ],
    );
}

#[test]
fn labels_on_either_side_both_or_neither() {
    check(
        "3 -1; -2 1 | up,down | L,R",
        &[
            ",L,R\nup,3,-1\ndown,-2,1",
            "A \\ B,L,R\nup,3,-1\ndown,-2,1",
            "\"\",\"L\",\"R\"\n\"up\",3,-1\n\"down\",-2,1",
            "\"L\" \"R\"\n\"up\" 3 -1\n\"down\" -2 1",
            "L,R\nup,3,-1\ndown,-2,1",
            "       L  R\nup     3 -1\ndown  -2  1\n\n[2 rows x 2 columns]",
            "|      | L  | R |\n|:-----|---:|--:|\n| **up** | 3 | $-1$ |\n| down | −2 | `1` |",
            "  | L | R\n--|---|---\nup | 3 | -1\ndown | -2 | 1",
            "+------+----+----+\n|      | L  | R  |\n+======+====+====+\n| up | 3 | -1 |\n+--+\n| down | -2 | 1 |\n+--+",
            "Title,,\n,,\n,L,R\n,(kg),(m)\nup,3,-1\n\ndown,-2,1",
            ",,Bo,\n,,L,R\nAnn,up,3,-1\n,down,-2,1",
            ",name,L,R\n0,up,3,-1\n1,down,-2,1",
            ",,L,R\nup,,3,-1\ndown,,-2,1",
            "L,R,\n3,-1,up\n-2,1,down",
            ",L,R,remark\nup,3,-1,checked\ndown,-2,1,",
            ",L,R\nup,3,-1\ndown,-2,1\nTotal,1,0",
            ",L,R,min\nup,3,-1,-1\ndown,-2,1,-2\nmax,3,1,",
            ",L,R,RowMin\nup,3,-1,-1\ndown,-2,1,-2",
            ",L,R,row min αᵢ\nup,3,-1,-1\ndown,-2,1,-2\ncol max βⱼ,3,1,",
            ",L,R,Avg.\nup,3,-1,1\ndown,-2,1,-0.5",
            ",L,R,All\nup,3,-1,2\ndown,-2,1,-1\nAll,1,0,1",
            "rows: Ann / columns: Bo,L,R\n'up,3,-1\n'down',-2,1",
        ],
    );
    check(
        "3 -1; -2 1 |  | L,R",
        &["L,R\n3,-1\n-2,1", "# L,R\n3,-1\n-2,1", "L R\n3 -1\n-2 1", "| L | R |\n|-|-|\n|3|-1|\n|-2|1|"],
    );
    check(
        "3 -1; -2 1 | up,down",
        &["up,3,-1\ndown,-2,1", "up 3 -1\ndown -2 1", "up 3  -1\ndown -2  1", "A title\nup;3;-1\ndown;-2;1"],
    );
    check("3 -1; -2 1 | Plan 1,Plan 2", &["Plan 1\t3\t-1\nPlan 2\t-2\t1", "Plan 1   3  -1\nPlan 2  -2   1"]);
    check(
        "3 -1; -2 1 | 0,1 | 0,1",
        &[
            ",0,1\n0,3,-1\n1,-2,1",
            "   0  1\n0  3 -1\n1 -2  1",
            "x,0,1\n0,3,-1\n1,-2,1@row_labels=true column_labels=true",
        ],
    );
    check(
        "3 -1; -2 1 | 1,2 | V1,V2",
        &[
            "\"\",\"V1\",\"V2\"\n\"1\",3,-1\n\"2\",-2,1",
            "\"V1\" \"V2\"\n\"1\" 3 -1\n\"2\" -2 1",
            "id,V1,V2\n1,3,-1\n2,-2,1@row_labels=true",
        ],
    );
    check("3 -1; -2 1 | [1,],[2,] | [,1],[,2]", &["     [,1] [,2]\n[1,]    3   -1\n[2,]   -2    1"]);
    check("3 -1; -2 1 | 10,2+ | low,5", &[",low,5\n10,3,-1\n2+,-2,1"]);
    check("3 -1; -2 1 | a,b,say \"c\" | café,NA", &[",cafe\u{301},NA\n\"a,b\",3,-1\n\"say \"\"c\"\"\",-2,1"]);
    check("1 2 3; 2 0 4; 3 1 1 | Top,Middle,Bottom", &["Top,1,2,3\nMiddle,2,0,4\nBottom,3,1,1"]);
    check("1 5 3; 2 0 4 |  | B1,B2,B3", &["B1,B2,B3\n1,5,3\n2,0,4"]);
    check("1 4; 0 9 | Min,Max | L,R", &[",L,R\nMin,1,4\nMax,0,9"]);
    check("0 1 2 3 4; 1 0 1 2 3", &["0,1,2,3,4\n1,0,1,2,3"]);
}

#[test]
fn one_decimal_mark_holds_for_the_whole_table() {
    check(
        "3/2 -1/4; 2469/2 2",
        &[
            "1,5;-0,25\n1234,5;2",
            "1,5\t-0,25\n1.234,5\t2",
            "1,5 -0,25\n1\u{a0}234,5 2",
            "1,5;-0,25\n1 234,5;2",
            "\"1,5\",\"-0,25\"\n\"1234,5\",2",
            "1.5,-.25\n\"1,234.5\",2",
            "1 1/2;-¼\n1'234.5;200%",
            "1½,-1 / 4\n1234.5 €,2",
        ],
    );
    check("1234 1; 0 2", &["\"1,234\",1\n0,2@decimal=point", "1.234;1\n0;2@decimal=comma"]);
    check("617/500 1; 0 2", &["1.234,1\n0,2", "1,234;1\n0;2@decimal=comma"]);
    check("1234567 1234; 0 2", &["1,234,567\t1,234\n0\t2", "1.234.567;1.234\n0;2"]);
    check("3/2; 5/2", &["1,5\n2,5@decimal=comma"]);
}

#[test]
fn a_cell_may_hold_both_payoffs() {
    check(
        "3 0; 5 1 & 3 5; 0 1",
        &[
            "\"3, 3\",\"0, 5\"\n\"5, 0\",\"1, 1\"",
            "(3,3),(0,5)\n(5,0),(1,1)",
            "(3, 3) (0, 5)\n(5, 0) (1, 1)",
            "3, 3   0, 5\n5, 0   1, 1",
            "3;3\t0;5\n5;0\t1;1",
            "3, 3;0,5*\n5*,0;1,1",
            "3;3,0;5\n5;0,1;1@separator=comma",
            "3,3;0,5\n5,0;1,1@pairs=true",
            "[[(3, 3), (0, 5)], [[5, 0], [1, 1]]]",
        ],
    );
    check(
        "3 0; 5 1 & 3 5; 0 1 | C,D | C,D",
        &[
            ",C,D\nC,3;3,0;5\nD,5;0,1;1",
            ",C,D\nC,(3, 3),(0, 5)\nD,(5, 0),(1, 1)",
            "| | C | D |\n|-|-|-|\n| C | 3, 3 | 0, 5 |\n| D | 5, 0 | 1, 1 |",
            "    C      D\nC (3,3)  (0,5)\nD (5,0)  (1,1)",
        ],
    );
    check("3/2 1 & -1/4 -1", &["(1,5; -0,25)\t(1; -1)", "1.5,-1/4;1,-1", "1,5, -0,25;1, −1"]);
    check("100 300 & 100 200", &["(100,100) (300,200)", "[[[100,100],[300,200]]]"]);
    check("1/2 3/5; 9/10 7/10", &["0,5;0,6\n0,9;0,7"]);
    check("3/2 5/2; 7/2 1/4", &["1,5;2,5\n3,5;0,25"]);
    check("33/10 1/2", &["3,3;0,5@decimal=comma", "3,3;0,5@pairs=false"]);
}

#[test]
fn encodings() {
    let table = |label: &str| format!(";L;R\n{label};3;-1\ndown;-2;1\n");
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for (label, bytes) in [
        ("Größe", encoding_rs::WINDOWS_1252.encode(&table("Größe")).0.into_owned()),
        ("Нападение", encoding_rs::WINDOWS_1251.encode(&table("Нападение")).0.into_owned()),
        ("グーを出す", encoding_rs::SHIFT_JIS.encode(&table("グーを出す")).0.into_owned()),
        ("é", utf16(format!("\u{feff}{}", table("é")), u16::to_le_bytes)),
        ("é", utf16(table("é"), u16::to_le_bytes)),
        ("é", utf16(table("é"), u16::to_be_bytes)),
        ("é", format!("\u{feff}{}", table("é")).chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
    ] {
        assert_eq!(read(&bytes, "").unwrap().0, format!("3 -1; -2 1 | {label},down | L,R"));
    }
    assert_eq!(read(b"3;\x961\n1\xa0000;2", "").unwrap().0, "3 -1; 1000 2");
    assert_eq!(read(b"\xbd,\xa32\n\xbe,\xa31", "").unwrap().0, "1/2 2; 3/4 1");
    assert_eq!(read(b"\xe0,1", "encoding=cp1251").unwrap().0, "1 | а");
    assert!(read(b"\xe0,1", "encoding=utf-8").unwrap_err().contains("line 1 is not valid UTF-8"));
    assert!(read(&(0..=255).collect::<Vec<u8>>(), "").unwrap_err().contains("not a text file"));
}

#[test]
fn every_guess_is_noted_and_a_clean_table_needs_none() {
    assert_eq!(read(b"3,-1\n-2,1\n", "").unwrap().1, "");
    let notes = read(b"Titre\n;L;R\nd\xe9part;1,5;(2)\nb;0;1\nTotal;1,5;-1\n", "").unwrap().1;
    for part in [
        "windows-1252",
        "semicolons",
        "\"Titre\"",
        "row labels",
        "decimal mark",
        "\"(2)\" as \"-2\"",
        "\"Total\"",
    ] {
        assert!(notes.contains(part), "{part} is not in {notes}");
    }
    let notes = |text: &str| read(text.as_bytes(), "").unwrap().1;
    assert!(notes(",L,R,min\nu,3,-2,1\nd,-1,4,-1\n").contains("kept the last column, \"min\""));
    for [low, high] in [["alpha", "beta"], ["alpha_i", "beta_j"]] {
        let worked = notes(&format!(",L,R,{low}\nu,3,-2,-2\nd,-1,4,-1\n{high},3,4,\n"));
        assert_eq!(worked.matches("left out the last").count(), 2, "{worked}");
    }
    assert!(read(b"0,1,2\n5,-3,4\n", "").unwrap().1.contains("column_labels=true"));
}

#[test]
fn faults_name_their_place_their_text_and_a_remedy() {
    check_refused(&[
        ("1,2,3\n4,5\n6,7,8", &["row 2, column 3", "row 2 has 2 payoffs, but row 1 has 3", "give every row"]),
        ("1,2\n4,5,6\n7,8", &["row 2, column 3", "row 2 has 3 payoffs, but row 1 has 2"]),
        ("1,2\n3,4,5\n6,7,8", &["row 1 has 2 payoffs, but row 2 has 3"]),
        ("1 2\n3 4 5\n6 7 8", &["row 1 has 2 payoffs, but row 2 has 3"]),
        ("a,1\nb,2,3\nc,4,5", &["row 1 has 1 payoff, but row 2 has 2"]),
        ("a 1\nb 2 3\nc 4 5", &["row 1 has 1 payoff, but row 2 has 2"]),
        (",L,R\na,1\n\nb,2,3", &["row 2 has 1 payoff"]),
        (",L,R\na,1,2\nb,,", &["row 3 has 0 payoffs"]),
        (",L,R\na,,\nb,1,2", &["row 2, column 2", "\"a\" has no payoffs"]),
        ("1,2,3\n4,,6", &["row 2, column 2", "empty"]),
        ("1,2,3\n,5,6", &["row 2, column 1", "empty"]),
        ("1,,3\n4,,6", &["row 1, column 2", "empty"]),
        ("1,2\n3,x", &["row 2, column 2", "\"x\" is not a number", "7/12"]),
        ("1,2,x", &["row 1, column 3", "\"x\""]),
        ("1,x\n3,y", &["row 1, column 2", "\"x\""]),
        ("1,2\nx,4\n5,6", &["row 2, column 1", "row_labels=true"]),
        ("1,x,3\n4,5,6", &["row 1, column 2", "column_labels=true"]),
        ("1,2\n3,4\nx,y", &["row 3, column 1", "\"x\""]),
        ("a,1,2\nb,x,y", &["row 2, column 2", "\"x\""]),
        ("1,2\n\nL,R\n3,4", &["row 3, column 1", "range="]),
        ("nan,nan\n1,2", &["row 1, column 1", "\"nan\""]),
        ("1,#DIV/0!\n1,2", &["row 1, column 2", "#DIV/0!"]),
        ("4/0,1\n1,2", &["row 1, column 1", "\"4/0\" divides by zero"]),
        ("1,2\n3,1e999999999", &["row 2, column 2", "1e999999999", "exponent"]),
        ("1.5;2,5\n1;2", &["row 1, column 2", "one decimal mark"]),
        ("1,\"2\n3,4", &["row 1, column 2", "never closed"]),
        (",L,L\na,1,2", &["row 1, column 3", "`columns`", "both \"L\""]),
        (",L,,R\na,1,2,3", &["row 1, column 3", "no label"]),
        (",L,M,R\na,1,2", &["row 1, column 4", "\"R\" has no payoffs"]),
        (",L,R\na,1,2\n,3,4", &["row 3, column 1", "no label"]),
        ("   1.0e+03 *\n\n  1.5  2.0\n 3.0  1.0", &["row 1", "\"*\""]),
        ("L,R\n", &["no numbers"]),
        (" \n\n", &["empty"]),
        ("[[1, 2], [3]]", &["row 2 has 1 payoff"]),
        ("[[1, 2], [3, 4]", &["never closed"]),
        ("[[1, , 2], [3, 4, 5]]", &["row 1, column 2", "empty"]),
        ("[[1 2 ... 9]\n ...\n [3 4 ... 9]]", &["line 2", "in full"]),
        ("[1 2; 3 4]'", &["follows the matrix"]),
        ("[1 - 2; 3 4]", &["\"-\""]),
        (",L,R\na,x,y\nb,1,2", &["row 2, column 2", "\"a\" has no payoffs"]),
        ("3 -1 2\n1\t4\t0\n-2\t1\t5", &["row 1", "not written as the other rows"]),
        ("1;2;3\n4,5,6\n7,8,1", &["row 1", "not written as the other rows"]),
        ("U 3 -1\nM\t1\t4\nD\t-2\t1", &["row 1", "not written as the other rows"]),
        ("3.-1\n1,4\n-2,1", &["row 1", "not written as the other rows"]),
        ("(3,3),(0,5)\n(5,0),1", &["row 2, column 2", "not a pair"]),
        ("(3,3),(0,5/0)", &["row 1, column 2", "divides by zero"]),
        (",L,R\nU,3 3,0 5\nD,5 0,1 1", &["row 3, column 3", "\"1 1\" is not a number"]),
        ("\tL\tR\nU\t3 3\t0 5\nD\t5 0\t1 1", &["\"1 1\" is not a number"]),
        ("a, 3\t0, b\n5, 0\t1, 1\n2, 2\t3, 2", &["row 1, column 1", "not a pair"]),
        ("1,2@range=B2", &["`range`", "B2:E6"]),
        ("1,2@sheet=2", &["`sheet`", "workbook"]),
    ]);
}

#[test]
fn two_plausible_readings_name_the_option_that_settles_them() {
    check_refused(&[
        ("x,1,2\n1,3,4\n2,5,6", &["ambiguous", "row_labels=true column_labels=true"]),
        (",2,3\n4,5,6\n7,8,9", &["row 1, column 1", "ambiguous", "missing payoff"]),
        ("id,L,R\n1,3,4\n2,5,6", &["ambiguous", "row_labels=true", "row_labels=false"]),
        ("cost,low,high\n10,3,4\n20,5,6", &["ambiguous", "row_labels=true"]),
        ("A/B,10,5\nup,3,4\ndown,5,6", &["ambiguous", "column_labels=true"]),
        ("0,1\n3.0,-1.5\n-2.25,1.0", &["ambiguous", "column_labels=true"]),
        ("| 1 | 2 |\n|---|---|\n| 3 | -1 |\n| -2 | 1 |", &["ambiguous", "column_labels=true"]),
        ("02-Jan,1,2\n03-Jan,3,0", &["ambiguous", "row_labels=true", "'1/3"]),
        ("3,3;0,5\n5,0;1,1", &["\"3,3\" is ambiguous", "pairs=true", "decimal=comma"]),
        ("3,2\t1,1\n1,1\t2,3", &["ambiguous", "pairs=true"]),
        ("3;3,0;5\n5;0,1;1", &["ambiguous", "separator=comma"]),
        ("3,3, 0,5\n5,0, 1,1", &["ambiguous", "(3,5)", "separator=comma"]),
        (" L R\nU 50,50 25,75\nD 75,25 50,50", &["ambiguous", "pairs=true"]),
        ("0,1,2,3,4\n5,-3,8,1,1", &["ambiguous", "column_labels=true"]),
        (
            "\"1,234\",1\n0,2",
            &["\"1,234\" is ambiguous", "decimal=point to read 1234", "decimal=comma to read 1.234"],
        ),
        ("1.234;1\n0;2", &["ambiguous", "decimal="]),
        (",L,R\na,1,2\nb,3,4\nTotal,9,9", &["range=A1:C3 to leave it out", "range=A1:C4 to keep it"]),
        (",L,R\nmin,1,2\nmax,1,2", &["part of the table or a summary"]),
    ]);
}

#[test]
fn each_player_may_have_a_table_or_a_cell_of_their_own() {
    check(
        "3 0; 5 1 & 3 5; 0 1 | C,D | C,D",
        &[
            ",C,,D,\nC,3,3,0,5\nD,5,0,1,1",
            "Title\n,C,,D\n,Ann,Bo,Ann,Bo\nC,3,3,0,5\nD,5,0,1,1",
            ",C,D\nC,3/3,0/5\nD,5/0,1/1@pairs=true",
            "Ann\n,C,D\nC,3,0\nD,5,1\n\nBo\n,C,D\nC,3,5\nD,0,1@range=A2:C4,A7:C9",
            "3,0,,,C,D\n5,1,,C,3,5\n,,,D,0,1@range=A1:B2,D:F",
        ],
    );
    check("3 3 0 5; 5 0 1 1", &["Name,,Date\n\n3,3,0,5\n5,0,1,1"]);
    assert!(read(b"3/3,1/4\n4/1,2/2", "").unwrap().1.contains("add pairs=true"));
    assert_eq!(read(b"2/6,1/4\n3/2,1/2", "").unwrap().1, "");
    check_refused(&[
        (
            ",L,R,,,U,D\nU,3,0,,L,3,0\nD,5,1,,R,5,1@range=A:C,E:G",
            &["row 2, column 5", "\"L\" where the first has \"U\""],
        ),
        ("(1;2),(3;4),,1,2@range=A:B,D:E separator=comma", &["`range`", "both players' payoffs already"]),
        (",C,,D\nC,nan,3,0,5\nD,5,0,1,1", &["row 2, column 2", "\"nan\" is not a number"]),
        (",C,,D\nC,,3,0,5\nD,5,0,1,1", &["row 2, column 2", "empty"]),
        (",C,,D\nC,3,3,0,5\nD,5,0,1", &["row 3 has 3 payoffs"]),
        ("1,2,,1,2,3@range=A:B,D:F", &["1×3", "1×2"]),
        ("a,1\nb,2@game=voting range=A:A,B:B", &["`range`", "one range"]),
    ]);
}

#[test]
fn several_tables_on_a_sheet_are_named_by_their_ranges() {
    let totals = "Q1\n,L,R,Total\nU,3,0,3\nD,0,2,2\nTotal,3,2,5\n\nQ2\n,L,R\nU,(1;1),(0;2)\nD,(2;0),(1;1)";
    check_refused(&[
        (totals, &["row 7, column 1", "2 tables", "pick one with range=A2:C4 or range=A8:C10"]),
        ("Q1,,,,Q2\n,L,R,,,L,R\nU,3,0,,U,1,-1\nD,0,2,,D,-1,1", &["give both as range=A2:C4,E2:G4"]),
        // One table with an empty row and a slip is still one.
        (",L,R\na,1,2\nb,3,4\n\nc,5,6\nd,7,8\ne,9,x", &["\"x\" is not a number"]),
    ]);
    assert!(read(totals.as_bytes(), "range=A2:D5").unwrap().1.contains("kept the last row, \"Total\""));
}

#[test]
fn rows_of_integers_read_as_they_do_with_spaces_around_them() {
    let long = "7".repeat(1500);
    for line in [
        "1,-2,30",
        "007,-0,12345678",
        "123456789,-1234567,-12345678",
        "1,-,3",
        "1,2-,3",
        "1,,3",
        "1,--2,3",
        &format!("1,{long},3"),
    ] {
        let [tight, loose] =
            [",", " , "].map(|mark| read(format!("4,5,6\n{line}\n").replace(',', mark).as_bytes(), ""));
        assert_eq!(tight.map(|found| found.0).ok(), loose.map(|found| found.0).ok(), "{line}");
    }
}
