from django import template

from bnsite.demo.loading import is_on_offer

register = template.Library()
register.simple_tag(is_on_offer, name="demo_is_on_offer")
