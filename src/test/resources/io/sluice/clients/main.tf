terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

variable "concurrency" {
  type = number
}

provider "google" {
  project = "admin"
}

resource "google_bigquery_reservation" "prod" {
  name          = "prod"
  location      = "US"
  edition       = "ENTERPRISE"
  slot_capacity = 100
  concurrency   = var.concurrency

  autoscale {
    max_slots = 50
  }
}

resource "google_bigquery_reservation_assignment" "alpha" {
  reservation = google_bigquery_reservation.prod.id
  assignee    = "projects/alpha"
  job_type    = "QUERY"
}
