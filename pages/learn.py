"""The course."""

from cfcore.messages import say
from cfui.features.learn.views import course
from cfui.frame.page import open_page

course(open_page("learn", say("How can a computer know which film you will like?")))
