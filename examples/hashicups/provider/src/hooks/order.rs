//! A rule about orders that no OpenAPI document can state.

use std::collections::HashSet;

use tfsmith_runtime::rest::Hooks;
use tfsmith_runtime::{Context, Diagnostic, Result, View};

use crate::generated::resources::order::view::{Order, OrderItems, OrderItemsCoffee};

pub fn hooks() -> impl Hooks {
    OrderHooks
}

struct OrderHooks;

impl Hooks for OrderHooks {
    type Model = Order;

    fn validate(&self, context: &Context, config: &View<Order>) -> Result<()> {
        let items = config.get(Order::ITEMS).known().unwrap_or_default();
        let ids = items.into_iter().filter_map(|item| {
            let coffee = item.known()?.get(OrderItems::COFFEE).known()?;
            coffee.get(OrderItemsCoffee::ID).known()
        });
        let mut seen = HashSet::new();
        for id in ids.filter(|id| !seen.insert(*id)) {
            let warning = Diagnostic::new(format!("Coffee {id} is ordered twice"));
            context.warn(warning.detail("Raise `quantity` instead.").at(Order::ITEMS));
        }
        Ok(())
    }
}
