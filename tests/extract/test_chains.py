from hypothesis import given
from hypothesis import strategies as st
from support.pages import page_of

from grazer.extract.selectors.axes import SelectorRun
from grazer.extract.selectors.chains import compile_chain
from grazer.extract.selectors.css import css_to_xpath
from grazer.extract.selectors.xpath import compile_xpath
from grazer.extract.tree import Tree

MARKUP = st.recursive(
    st.sampled_from(["<b>x</b>" * 5, "<b id=k>y</b>", "z"]),
    lambda inner: st.builds(
        lambda tag, classes, parts: f'<{tag} class="{classes}">{"".join(parts)}</{tag}>',
        st.sampled_from(["div", "span"]),
        st.sampled_from(["a", "b", "a b", ""]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=12,
)
STEP = st.sampled_from(["div", ".a", "span.b", "b", "*", "b#k", "div:not(.a)", "b:nth-of-type(2)"])
CHAIN = st.lists(STEP, min_size=1, max_size=2).map(" > ".join)


@given(MARKUP, st.sampled_from(["", ":scope > "]), st.lists(CHAIN, min_size=1, max_size=2), st.booleans())
def test_a_chain_selects_what_its_xpath_does(markup, anchor, chains, is_text):
    tree, css = Tree(page_of(markup)), anchor + " ".join(chains) + "::text" * is_text
    fast, (slow, _) = compile_chain(css), compile_xpath(css_to_xpath(css))
    for record in range(min(3, len(tree.nodes))):
        assert fast(SelectorRun(tree, None), record) == slow(SelectorRun(tree, None), record)
