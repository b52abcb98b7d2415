"""axe-core's findings on a page. The package bundles axe, so no network is needed."""

from axe_playwright_python.sync_playwright import Axe


def axe_findings(page, within=None, rules=None, impacts=("serious", "critical")):
    """One line for each element at fault. It works under any content security policy.

    `within` is a selector. `rules=["color-contrast"]` is the quick way to check a second theme.
    """
    options = {"resultTypes": ["violations"], "preload": False, **({"runOnly": rules} if rules else {})}
    return [
        f"{rule['id']}: {node['html']:.160} {node['failureSummary']}"
        for rule in Axe().run(page, context=within, options=options).response["violations"]
        if rule["impact"] in impacts
        for node in rule["nodes"]
    ]
