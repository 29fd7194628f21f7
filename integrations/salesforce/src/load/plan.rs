//! What a load writes for each row, checked against the org before any is sent.

use std::{sync::Arc, time::Instant};

use leadwire_sdk::{
    Failure, Folder, Outcome,
    expr::{as_text, is_empty, json::pointer},
    fixed_text,
    table::{RowScope, Shape, blocking},
};
use serde_json::{Value, json};

use super::{Load, Method, Operation, columns};
use crate::{
    Salesforce,
    actions::Campaign,
    api::Record,
    describe::{Field, Freshness, Object},
};

pub struct Plan {
    pub step: Load,
    pub object: Arc<Object>,
    /// The template of each field, by its API name.
    pub fields: Record,
    /// The field that says which record a row is about.
    pub key: Option<Arc<Field>>,
    pub campaign: Option<Campaign>,
    unmatched: Vec<String>,
}

pub struct Line {
    /// As a person knows the row.
    pub number: u64,
    pub cells: Vec<Option<String>>,
    /// The fields' values and the member status, or why the templates failed.
    pub values: Result<(Record, Value), String>,
}

impl Plan {
    pub async fn new(step: Load, salesforce: &Salesforce, is_start: bool) -> Outcome<Self> {
        let freshness = if is_start { Freshness::Since(Instant::now()) } else { Freshness::Cached };
        let object = salesforce.describe(step.object_name(), freshness).await?;
        let key = key(&step, &object)?;
        let takes = |field: &Field| {
            step.operation.takes(field) || key.as_ref().is_some_and(|key| key.name == field.name)
        };
        let mut fields = Record::new();
        for (name, template) in step.fields.iter().filter(|(_, template)| !is_empty(template)) {
            let at = pointer("/fields", name);
            let field = object.field(name).map_err(|failure| failure.at(&at))?;
            if !takes(field) {
                return Err(Failure::invalid(at, format!("{} cannot be written by this load.", field.label)));
            }
            fields.insert(field.name.clone(), template.clone());
        }
        let mut unmatched = Vec::new();
        if fields.is_empty() || step.match_columns {
            unmatched = columns::match_by_name(&step.table.shape, &object, takes, &mut fields)?;
        } else if let Some(key) = key.as_ref().filter(|key| key.name == "Id") {
            columns::match_by_name(&step.table.shape, &object, |field| field.name == key.name, &mut fields)?;
        }
        let mut plan =
            Self { campaign: campaign(&step, salesforce).await?, step, object, fields, key, unmatched };
        if plan.step.operation == Operation::Delete {
            plan.unmatched.clear();
        }
        if plan.step.table.row_count > 0 {
            plan.check()?;
        }
        Ok(plan)
    }

    /// Refuses what would make every row fail.
    fn check(&self) -> Outcome<()> {
        let required = self.object.fields.iter().filter(|field| field.is_required());
        let required = required.filter(|_| self.step.operation == Operation::Create);
        if let Some(field) =
            self.key.iter().chain(required).find(|field| !self.fields.contains_key(&field.name))
        {
            let names = Vec::from_iter(self.step.table.shape.names().take(30)).join(", ");
            let message = format!(
                "No column gives {}. Map it under Fields, or match the other columns by name. They are: {names}.",
                field.label
            );
            let failure = Failure::permanent("COLUMN_MISSING", message).at(pointer("/fields", &field.name));
            return Err(failure.titled(format!("No column gives {}", field.label)));
        }
        for (index, name) in self.step.clear.iter().enumerate() {
            self.object.field(name).map_err(|failure| failure.at(format!("/clear/{index}")))?;
            if !matches!(self.step.operation, Operation::Update | Operation::Upsert) {
                return Err(Failure::invalid(
                    "/clear",
                    "Fields can be cleared only where records are updated.",
                ));
            }
        }
        if self.step.method == Method::Bulk && self.looks_up_people() {
            let message =
                "People and campaign members are looked up as they go, which the Bulk API cannot do.";
            return Err(Failure::invalid("/method", message));
        }
        Ok(())
    }

    pub fn looks_up_people(&self) -> bool {
        self.step.operation == Operation::People || self.campaign.is_some()
    }

    pub fn noun(&self) -> String {
        if self.step.operation == Operation::People {
            "people".into()
        } else {
            format!("{} records", self.object.label)
        }
    }

    pub fn left_out(&self) -> Option<String> {
        let names = self.unmatched.join("”, “");
        (!names.is_empty())
            .then(|| format!("These columns match no field, and are left out: “{names:.1000}”."))
    }

    pub async fn lines(
        plan: &Arc<Self>,
        folder: &Folder,
        part: usize,
        start: usize,
        most: usize,
    ) -> Outcome<Arc<Vec<Line>>> {
        let (plan, part) = (plan.clone(), plan.step.table.part(folder, part).await?);
        blocking(move || {
            let (shape, mut scope) = (&plan.step.table.shape, RowScope::new(&plan.step.outside));
            let written = json!({ "fields": plan.fields, "member_status": plan.step.member_status });
            let mut templates = scope.compile(shape, "", &written)?;
            let (mut rows, mut lines) = (part.rows(), Vec::new());
            let sheet_row = shape.index_of(Shape::SHEET_ROW);
            while let Some(row) = rows.read()?.filter(|_| lines.len() < most) {
                if row.number < part.first_row + start as u64 {
                    continue;
                }
                scope.set(&row);
                let values = templates.render(&scope).map(|values| {
                    (
                        values["fields"].as_object().cloned().unwrap_or_default(),
                        values["member_status"].clone(),
                    )
                });
                let number = sheet_row.and_then(|column| row.get(column)?.parse().ok()).unwrap_or(row.number);
                lines.push(Line {
                    number,
                    cells: row.cells().map(|cell| cell.map(String::from)).collect(),
                    values,
                });
            }
            Ok(Arc::new(lines))
        })
        .await
    }

    /// The `with` of the step that writes one such record.
    pub fn input(&self, line: &Line) -> Result<Value, String> {
        let Load { operation, match_on, clear, overwrite, on_duplicate, assignment_rules, .. } = &self.step;
        let (fields, _) = line.values.as_ref()?;
        let (object, id) = (&self.object.name, fields.get("Id").map(as_text).unwrap_or_default());
        let mut input = match operation {
            Operation::Delete => return Ok(json!({ "object": object, "id": id })),
            Operation::People => json!({ "overwrite": overwrite, "log_task": false }),
            Operation::Create => json!({ "object": object }),
            Operation::Upsert => json!({ "object": object, "match_on": match_on, "clear": clear }),
            Operation::Update => json!({ "object": object, "id": id, "clear": clear }),
        };
        input["fields"] = fields.clone().into();
        input["on_duplicate"] = json!(on_duplicate);
        if let Some(assign) = assignment_rules {
            input["assignment_rules"] = json!(assign);
        }
        Ok(input)
    }
}

impl Operation {
    pub(super) fn takes(self, field: &Field) -> bool {
        match self {
            Self::Create | Self::People => field.createable,
            Self::Upsert => field.createable || field.updateable,
            Self::Update => field.updateable,
            Self::Delete => false,
        }
    }
}

fn key(step: &Load, object: &Object) -> Outcome<Option<Arc<Field>>> {
    let name = match step.operation {
        Operation::Create if !object.createable => return Err(object.forbidden("create")),
        Operation::Update | Operation::Upsert if !object.updateable => return Err(object.forbidden("edit")),
        Operation::Delete if !object.deletable => return Err(object.forbidden("delete")),
        Operation::Create => return Ok(None),
        Operation::People => "Email",
        Operation::Update | Operation::Delete => "Id",
        Operation::Upsert => step.match_on.as_deref().unwrap_or_default(),
    };
    let key = object.field(name).map_err(|failure| failure.at("/match_on"))?;
    if step.operation == Operation::Upsert && !key.is_upsert_key() {
        let message = format!("Salesforce cannot match on {}. Mark it as an External ID.", key.label);
        return Err(Failure::invalid("/match_on", message));
    }
    Ok(Some(key.clone()))
}

async fn campaign(step: &Load, salesforce: &Salesforce) -> Outcome<Option<Campaign>> {
    let Some(typed) = step.campaign.as_deref().filter(|typed| !typed.trim().is_empty()) else {
        return Ok(None);
    };
    let is_person = ["Lead", "Contact"].iter().any(|name| name.eq_ignore_ascii_case(step.object_name()));
    if !is_person || step.operation == Operation::Delete {
        return Err(Failure::invalid(
            "/campaign",
            "Only leads and contacts that are saved can join a campaign.",
        ));
    }
    let (campaign, status) = (Campaign::find(salesforce, typed).await?, json!(step.member_status));
    campaign.status(salesforce, fixed_text(&status)).await.map_err(|failure| failure.at("/member_status"))?;
    Ok(Some(campaign))
}
