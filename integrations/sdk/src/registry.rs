use std::{collections::BTreeMap, marker::PhantomData, sync::Arc};

use serde_json::Value;

use crate::{
    Action, Client, Connection, Hook, LongAction, Source,
    erased::{ActionOf, AnyAction, ConnectionType, LongOf, SourceOf, Trigger},
    schema_of,
};

/// A trigger, an action or a connection type, as the catalog shows it.
pub struct Entry<Handler> {
    pub key: &'static str,
    pub title: &'static str,
    /// The name of the [`App`] that offers it.
    pub app: &'static str,
    /// The type of connection that it needs.
    pub connection_type: Option<&'static str>,
    /// It works without one too.
    pub connection_optional: bool,
    /// The schema of its `with` or `settings`, whose `description` says what it does.
    pub schema: Value,
    /// The schema of what it gives to later steps. Null for a connection type.
    pub output: Value,
    pub handler: Handler,
}

type Entries<Handler> = BTreeMap<&'static str, Arc<Entry<Handler>>>;

/// Everything that the integrations offer.
#[derive(Default)]
pub struct Registry {
    pub triggers: Entries<Trigger>,
    pub actions: Entries<Box<dyn AnyAction>>,
    pub connections: Entries<ConnectionType>,
}

impl Registry {
    pub fn app(&mut self, name: &'static str) -> App<'_> {
        App { name, registry: self }
    }
}

/// Registers entries under one name, such as "Email", by which people find them.
pub struct App<'a> {
    name: &'static str,
    registry: &'a mut Registry,
}

impl App<'_> {
    pub fn add_action<A: Action>(&mut self) {
        let entry = Entry {
            key: A::KEY,
            title: A::TITLE,
            app: self.name,
            connection_type: A::Client::CONNECTION_TYPE,
            connection_optional: A::Client::IS_OPTIONAL,
            schema: schema_of::<A>(),
            output: schema_of::<A::Output>(),
            handler: Box::new(ActionOf::<A>(PhantomData)) as Box<dyn AnyAction>,
        };
        add(&mut self.registry.actions, entry);
    }

    pub fn add_long_action<A: LongAction>(&mut self) {
        let mut entry = Entry {
            key: A::KEY,
            title: A::TITLE,
            app: self.name,
            connection_type: A::Client::CONNECTION_TYPE,
            connection_optional: A::Client::IS_OPTIONAL,
            schema: schema_of::<A>(),
            output: schema_of::<A::Output>(),
            handler: Box::new(LongOf::<A>(PhantomData)) as Box<dyn AnyAction>,
        };
        entry.schema["x-long"] = true.into();
        add(&mut self.registry.actions, entry);
    }

    pub fn add_hook<H: Hook>(&mut self) {
        let entry = Entry {
            key: H::KEY,
            title: H::TITLE,
            app: self.name,
            connection_type: None,
            connection_optional: false,
            schema: schema_of::<H::Settings>(),
            output: schema_of::<H::Output>(),
            handler: Trigger::of_hook::<H>(),
        };
        add(&mut self.registry.triggers, entry);
    }

    pub fn add_source<S: Source>(&mut self) {
        let entry = Entry {
            key: S::KEY,
            title: S::TITLE,
            app: self.name,
            connection_type: S::Client::CONNECTION_TYPE,
            connection_optional: S::Client::IS_OPTIONAL,
            schema: schema_of::<S>(),
            output: schema_of::<S::Output>(),
            handler: Trigger::Source(Box::new(SourceOf::<S>(PhantomData))),
        };
        add(&mut self.registry.triggers, entry);
    }

    pub fn add_connection<C: Connection>(&mut self) {
        let entry = Entry {
            key: C::KEY,
            title: C::TITLE,
            app: self.name,
            connection_type: None,
            connection_optional: false,
            schema: schema_of::<C::Settings>(),
            output: Value::Null,
            handler: ConnectionType::of::<C>(),
        };
        add(&mut self.registry.connections, entry);
    }
}

fn add<Handler>(entries: &mut Entries<Handler>, mut entry: Entry<Handler>) {
    entry.schema["title"] = entry.title.into();
    let key = entry.key;
    assert!(entries.insert(key, Arc::new(entry)).is_none(), "{key} is registered twice");
}
