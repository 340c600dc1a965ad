terraform {
  required_providers {
    gitea = { source = "terraform.local/local/gitea" }
  }
}

# Takes GITEA_ENDPOINT and GITEA_TOKEN from the environment.
provider "gitea" {}

resource "gitea_organization" "acme" {
  username  = "acme"
  full_name = "Acme"
  location  = "Harbour Street"
}

resource "gitea_user" "builder" {
  username             = "builder"
  email                = "Builder@example.com"
  password             = "an example password"
  must_change_password = false
  full_name            = "Build robot"
  website              = "https://example.com/builder"
}

resource "gitea_team" "core" {
  org                       = gitea_organization.acme.username
  name                      = "core"
  description               = "Keeps the site"
  permission                = "write"
  units                     = ["repo.pulls", "repo.code", "repo.issues"]
  includes_all_repositories = true
}

resource "gitea_team_member" "builder" {
  team_id  = gitea_team.core.id
  username = gitea_user.builder.username
}

resource "gitea_repository" "site" {
  owner        = gitea_organization.acme.username
  name         = "site"
  description  = "The web site"
  auto_init    = true
  has_wiki     = false
  allow_rebase = false
  topics       = ["web", "docs"]
}

locals {
  owner = gitea_repository.site.owner
  repo  = gitea_repository.site.name
}

resource "gitea_label" "bug" {
  owner       = local.owner
  repo        = local.repo
  name        = "bug"
  color       = "#FF00AA"
  description = "Something is wrong"
}

resource "gitea_milestone" "launch" {
  owner       = local.owner
  repo        = local.repo
  title       = "Launch"
  description = "The first release"
  due_on      = "2031-01-02T10:30:00+02:00"
}

resource "gitea_webhook" "ci" {
  owner         = local.owner
  repo          = local.repo
  type          = "gitea"
  events        = ["push", "pull_request", "create"]
  branch_filter = "main"
  config = {
    url          = "https://ci.example.invalid/hook"
    content_type = "json"
    secret       = "an example secret"
  }
}

resource "gitea_branch_protection" "release" {
  owner                   = local.owner
  repo                    = local.repo
  rule_name               = "release/*"
  required_approvals      = 1
  protected_file_patterns = "*.lock"
  enable_push             = true
  enable_push_whitelist   = true
  push_whitelist_teams    = [gitea_team.core.name]
}

resource "gitea_deploy_key" "server" {
  owner     = local.owner
  repo      = local.repo
  title     = "Web server"
  key       = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIF965ZeoObBF5boiulVSN2BpS0DUh6SUsIhRZgFlJwo9 deploy\n"
  read_only = true
}

resource "gitea_actions_variable" "region" {
  owner       = local.owner
  repo        = local.repo
  name        = "region"
  value       = "north"
  description = "Where to deploy"
}

resource "gitea_actions_secret" "token" {
  owner       = local.owner
  repo        = local.repo
  name        = "deploy_token"
  data        = "an example token"
  description = "Lets CI deploy"
}
