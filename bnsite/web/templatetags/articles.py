from django import template

from bnsite.articles.links import articles_about

register = template.Library()
register.simple_tag(articles_about)
