use serde_json::{Value as Json, json};

/// Name, teaser, price in cents, and ingredient ids. A coffee's id is its place here, from 1.
const COFFEES: [(&str, &str, u32, &[u32]); 5] = [
    ("HCP Aeropress", "Pressed while you wait", 200, &[6]),
    (
        "Packer Spiced Latte",
        "The same cup every time",
        350,
        &[1, 2, 4],
    ),
    ("Vaulatte", "The recipe stays secret", 200, &[1, 2]),
    ("Nomadicano", "Goes wherever you do", 150, &[1, 3]),
    ("Terraspresso", "Exactly as planned", 150, &[1]),
];

pub fn all() -> Json {
    (1..).map_while(coffee).collect()
}

pub fn coffee(id: usize) -> Option<Json> {
    let (name, teaser, price, ingredients) = COFFEES.get(id.checked_sub(1)?)?;
    let ingredients: Json = ingredients
        .iter()
        .map(|id| json!({ "ingredient_id": id }))
        .collect();
    Some(json!({
        "id": id,
        "name": name,
        "teaser": teaser,
        "description": "",
        "price": price,
        "image": format!("/coffee-{id}.png"),
        "ingredients": ingredients,
    }))
}
