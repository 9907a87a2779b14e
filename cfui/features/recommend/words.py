"""Words that several parts of the page use. Those that name a film or an item go by `Source.noun`."""

from cfcore.messages import say

NOUN = {"film": say("Film"), "item": say("Item")}


def no_match(noun: str, query: str) -> str:
    return {
        "film": say("No film matches “{query}”.", query=query),
        "item": say("No item matches “{query}”.", query=query),
    }[noun]
