# What `tfsmith probe` saw on the live API. Commit this file; to overrule a fact, use tfsmith.yaml.
version: 2
resources:
  "GET /orgs/{org}":
    "attributes.repo_admin_change_team_access.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.visibility.server_default": { is: "public", seen: "two creates that omitted the attribute got this value" }
    "update_style": { is: "full", seen: "an update reset the values that the request omitted" }
  "GET /repos/{owner}/{repo}":
    "attributes.allow_fast_forward_only_merge.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_manual_merge.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_merge_commits.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_rebase.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_rebase_explicit.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_rebase_update.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.allow_squash_merge.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.archived.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.autodetect_manual_merge.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.default_allow_maintainer_edit.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.default_delete_branch_after_merge.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.default_merge_style.server_default": { is: "merge", seen: "two creates that omitted the attribute got this value" }
    "attributes.has_actions.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_code.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_issues.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_packages.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_projects.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_pull_requests.always_send": { is: true, seen: "an update ignored some values unless this attribute was sent too" }
    "attributes.has_pull_requests.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_releases.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.has_wiki.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.ignore_whitespace_conflicts.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.object_format_name.server_default": { is: "sha1", seen: "two creates that omitted the attribute got this value" }
    "attributes.private.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.projects_mode.server_default": { is: "all", seen: "two creates that omitted the attribute got this value" }
    "attributes.template.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.topics.unordered": { is: true, seen: "the elements read back in another order" }
  "GET /repos/{owner}/{repo}/actions/secrets":
    "attributes.name.equivalence": { is: "case", seen: "the value read back in another case" }
  "GET /repos/{owner}/{repo}/actions/variables/{variablename}":
    "attributes.name.equivalence": { is: "case", seen: "the value read back in another case" }
  "GET /repos/{owner}/{repo}/branch_protections/{name}":
    "attributes.block_admin_merge_override.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.block_on_official_review_requests.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.block_on_outdated_branch.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.block_on_rejected_reviews.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.dismiss_stale_approvals.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_approvals_whitelist.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_force_push.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_force_push_allowlist.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_merge_whitelist.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_push.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_push_whitelist.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.enable_status_check.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.force_push_allowlist_deploy_keys.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.ignore_stale_approvals.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.push_whitelist_deploy_keys.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.require_signed_commits.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.required_approvals.server_default": { is: 0, seen: "two creates that omitted the attribute got this value" }
  "GET /repos/{owner}/{repo}/hooks/{id}":
    "attributes.events.unordered": { is: true, seen: "the elements read back in another order" }
    "update_style": { is: "full", seen: "an update reset the values that the request omitted" }
  "GET /repos/{owner}/{repo}/keys/{id}":
    "attributes.key.equivalence": { is: "space", seen: "the value read back with different whitespace around it" }
    "attributes.read_only.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
  "GET /repos/{owner}/{repo}/labels/{id}":
    "attributes.color.equivalence": { is: "spelling", seen: "the value read back in another case, or with different punctuation around it" }
    "attributes.exclusive.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.is_archived.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
  "GET /repos/{owner}/{repo}/milestones/{id}":
    "attributes.state.server_default": { is: "open", seen: "two creates that omitted the attribute got this value" }
    "update_style": { is: "full", seen: "an update reset the values that the request omitted" }
  "GET /teams/{id}":
    "attributes.can_create_org_repo.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.includes_all_repositories.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.units.unordered": { is: true, seen: "the elements read back in another order" }
    "attributes.units_map.stable": { is: false, seen: "an update changed the value" }
  "GET /users/{username}":
    "attributes.active.server_default": { is: true, seen: "two creates that omitted the attribute got this value" }
    "attributes.admin.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.password.mode": { is: "required", seen: "a create without the attribute was refused, and the error named it" }
    "attributes.prohibit_login.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.restricted.server_default": { is: false, seen: "two creates that omitted the attribute got this value" }
    "attributes.source_id.server_default": { is: 0, seen: "two creates that omitted the attribute got this value" }
    "attributes.username.returned": { is: true, seen: "the read response had the attribute" }
