import subprocess

import numpy as np
import pytest
from scipy.stats import ttest_rel

from hand_made import AWKWARD, noisy, rendered, require, results

NAMES = [*AWKWARD, *(f"method-{at}" for at in range(15))]
GIVEN = {(name, "d"): noisy(0.5 + at / 200, at) for at, name in enumerate(NAMES)}
TABLE = "#link-prediction-auc"


def test_a_reader_explores_the_page_offline_without_errors():
    from playwright.sync_api import expect, sync_playwright

    folder = rendered(results(GIVEN)).resolve()
    requests, errors, address = [], [], (folder / "report.html").as_uri()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require("chromium")).new_page(offline=True, has_touch=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        names, figure = page.locator(f"{TABLE} td:first-child:visible"), page.locator("figure")
        page.locator(f"{TABLE} th button").nth(1).click()
        assert names.all_text_contents() == sorted(NAMES, key=lambda name: -GIVEN[name, "d"].mean())

        marks = figure.locator(".plot .series").evaluate_all(
            "all => all.map(one => getComputedStyle(one).stroke + one.querySelector('[transform]').getAttribute('d'))"
        )
        assert len(set(marks)) == len(NAMES)

        # One curve among all, by its name and then by touch.
        figure.get_by_role("button", name="</script>").click()
        figure.locator(".plot").tap(position={"x": 5, "y": 100})
        expect(figure.locator("output")).to_have_text(
            f"</script>: AUC {GIVEN['</script>', 'd'][:, 0].mean():.3f}, snapshot 5"
        )
        expect(figure.locator(".followed")).to_have_count(1)

        page.get_by_text("Choose methods").click()
        for name in ("a|b", "method-0"):
            page.get_by_role("checkbox", name=name).check()
        assert sorted(names.all_text_contents()) == ["a|b", "method-0"]
        expect(figure.locator(".plot .series")).to_have_count(2)
        first, second = GIVEN["a|b", "d"], GIVEN["method-0", "d"]
        *_, difference, ahead, snapshots, p_value = page.locator("#pair td").all_text_contents()
        assert (difference, ahead) == (f"−{np.mean(second - first):.3f}", "method-0")
        assert snapshots == f"{np.sum(second.mean(0) > first.mean(0))} of 12"
        assert float(p_value.removeprefix("<")) == pytest.approx(
            ttest_rel(first.mean(1), second.mean(1)).pvalue, abs=1e-3
        )

        figure.locator(".plot").focus()
        for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
        expect(figure.locator("output")).to_have_text(f"method-0: AUC {second[:, 2].mean():.3f}, snapshot 7")

        page.pdf(path="printed.pdf")
        for link in page.locator("a:not([href^='#'])").all():
            assert (folder / link.get_attribute("href")).is_file()
        for shown in page.locator(".table, figure").all():
            assert {"LaTeX", "PDF", "CSV"} <= set(shown.locator("a").all_text_contents())
        assert requests == [address]
        with page.expect_response((folder / "tables/link-prediction-auc.tex").as_uri()) as followed:
            page.locator(f".table:has({TABLE})").get_by_role("link", name="LaTeX").click()
        assert followed.value.ok
    assert errors == []
    printed = subprocess.run([require("pdftotext"), "printed.pdf", "-"], capture_output=True, text=True).stdout
    assert f"{second.mean():.3f}" in printed and "over time" in printed
