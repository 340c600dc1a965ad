use aws_sdk_s3::Client;
use aws_sdk_s3::error::ProvideErrorMetadata;
use aws_sdk_s3::types::{BucketLocationConstraint, CreateBucketConfiguration, Tag, Tagging};
use tfsmith_runtime::*;

pub struct Bucket(pub Configured<Client>);

fn name(bucket: &Value) -> &str {
    bucket.get("name").as_str().unwrap_or_default()
}

#[async_trait]
impl Resource for Bucket {
    fn schema(&self) -> Schema {
        Schema::new([
            Attribute::string("name")
                .required()
                .forces_replacement()
                .validate(Validator::Pattern("^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$")),
            Attribute::new("tags", Type::map(Type::String)),
            Attribute::bool("force_destroy")
                .default(false)
                .describe("Delete the objects in it too, when it is destroyed."),
        ])
        .describe("A bucket.")
        .identity(&["name"])
    }

    async fn create(&self, context: &Context, planned: Value) -> Result<Value> {
        let client = self.0.get()?;
        // In S3's first region, creating a bucket that one owns already succeeds.
        if exists(&client, name(&planned)).await? {
            return Err(Error::new("This bucket exists already").detail("Import it to manage it."));
        }
        let region = client
            .config()
            .region()
            .map(AsRef::as_ref)
            .filter(|region| *region != "us-east-1");
        let place = region.map(|region: &str| {
            CreateBucketConfiguration::builder()
                .location_constraint(BucketLocationConstraint::from(region))
                .build()
        });
        client
            .create_bucket()
            .bucket(name(&planned))
            .set_create_bucket_configuration(place)
            .send()
            .await?;
        context.save(planned.clone());
        self.update(context, Value::Null, planned).await
    }

    async fn read(&self, _: &Context, mut state: Value) -> Result<Option<Value>> {
        let client = self.0.get()?;
        if !exists(&client, name(&state)).await? {
            return Ok(None);
        }
        let tags = match client
            .get_bucket_tagging()
            .bucket(name(&state))
            .send()
            .await
        {
            Err(error) if error.code() == Some("NoSuchTagSet") => Vec::new(),
            answer => answer?.tag_set,
        };
        let tags = Value::object(tags.into_iter().map(|tag| (tag.key, tag.value.into())));
        // No tags is the same as `tags = {}`, and state keeps whichever the user wrote.
        if tags.entries() != state.get("tags").entries() {
            state.set("tags", tags);
        }
        state.set(
            "force_destroy",
            state.get("force_destroy").as_bool().unwrap_or(false),
        );
        Ok(Some(state))
    }

    async fn update(&self, _: &Context, prior: Value, planned: Value) -> Result<Value> {
        let (client, tags) = (self.0.get()?, planned.get("tags").entries());
        if tags == prior.get("tags").entries() {
            return Ok(planned);
        }
        if tags.is_empty() {
            client
                .delete_bucket_tagging()
                .bucket(name(&planned))
                .send()
                .await?;
        } else {
            let tags = tags
                .iter()
                .map(|(key, value)| Tag::builder().key(key).set_value(value.to_text()).build());
            let tagging = Tagging::builder()
                .set_tag_set(Some(tags.collect::<Result<_, _>>()?))
                .build()?;
            client
                .put_bucket_tagging()
                .bucket(name(&planned))
                .tagging(tagging)
                .send()
                .await?;
        }
        Ok(planned)
    }

    async fn delete(&self, _: &Context, state: Value) -> Result<()> {
        let (client, bucket) = (self.0.get()?, name(&state));
        if !exists(&client, bucket).await? {
            return Ok(());
        }
        // Some servers would delete the objects unasked, so the check is ours.
        let mut pages = client
            .list_objects_v2()
            .bucket(bucket)
            .into_paginator()
            .send();
        while let Some(page) = pages.try_next().await? {
            for key in page.contents().iter().filter_map(|object| object.key()) {
                if state.get("force_destroy").as_bool() != Some(true) {
                    return Err(Error::new("The bucket is not empty")
                        .detail("Empty it, or first apply `force_destroy = true`."));
                }
                client
                    .delete_object()
                    .bucket(bucket)
                    .key(key)
                    .send()
                    .await?;
            }
        }
        client.delete_bucket().bucket(bucket).send().await?;
        Ok(())
    }

    async fn import(&self, _: &Context, id: &str) -> Result<Value> {
        Ok(Value::object([("name", id.into())]))
    }
}

async fn exists(client: &Client, bucket: &str) -> Result<bool> {
    match client.head_bucket().bucket(bucket).send().await {
        Err(error)
            if error
                .as_service_error()
                .is_some_and(|error| error.is_not_found()) =>
        {
            Ok(false)
        }
        answer => Ok(answer.map(|_| true)?),
    }
}
