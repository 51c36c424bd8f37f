from django import template

from annotation.services.health.heartbeats import missing_workers

register = template.Library()
register.simple_tag(missing_workers)
