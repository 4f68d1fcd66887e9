//! Writes the study that plays a game as it was given to `solve`.

use saddlepoint::document::{Spot, toml_string as string};
use saddlepoint::{Bimatrix, Error};

use super::form::check_size;
use super::parameters::spelt;

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

pub(super) fn study_text(name: &str, game: &Bimatrix) -> Result<String, Error> {
    check_size(game.rows.len().max(game.columns.len()), &Spot::default())?;
    let [players, rows, columns] = [&game.players[..], &game.rows, &game.columns]
        .map(|names| list(names, |name| string(&name.replace(char::is_control, " "))));
    let outcomes =
        list(&game.payoffs, |row| list(row, |pair| list(pair, |payoff| string(&payoff.to_string()))));
    let form = format!(
        "form.players = {players}\nform.rows = {rows}\nform.columns = {columns}\nform.outcomes = {outcomes}"
    );
    let bare = super::Study::from_toml(name, &format!("[[step]]\nplay = \"game\"\n{form}"))
        .map_err(|mistakes| mistakes.errors()[0].clone())?;

    let [first, second] = game.players.each_ref().map(|player| spelt(&player.as_str().into()));
    let (roles, own_role) = match &bare.play(0, 0).grouping.roles[..] {
        [] => (String::new(), String::new()),
        _ => (
            format!(
                "One of you is drawn to be **{{{first}}}** and the other **{{{second}}}**. This is the table of \
                 {{{first}}}; when you choose, it is turned so that your own choices are the rows.\n\n"
            ),
            format!("You are **{{if(role == 'row', {first}, {second})}}**."),
        ),
    };
    let instructions = format!(
        "You play {{rounds}} {{if(rounds == 1, 'round', 'rounds')}} with one partner. In each round you both choose, \
         without seeing the other's choice. The two choices together decide your points.\n\n{roles}{{outcome_matrix(game)}}"
    );
    let results = "You chose **{choice}** and your partner chose **{other.choice}**.\n\n\
                   You earn **{payoff}** in this round, which makes {sum(past.payoff)} so far.\n\n\
                   {history(choice, other.choice, payoff)}";
    Ok(format!(
        "title = {}\nparameters = {{ rounds = 10 }}\n\n[[step]]\npage = \"instructions\"\ntext = {}\n\n\
         [[step]]\nplay = \"game\"\nrounds = \"rounds\"\n{form}\ntext = {}\nresults = {}\n",
        string(game.title.as_deref().unwrap_or(name)),
        string(&instructions),
        string(&own_role),
        string(results),
    ))
}
