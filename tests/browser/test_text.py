import pandas as pd
from browsing import traces, upload
from made_up_text import sentences
from playwright.sync_api import expect


def test_why_shows_the_text_its_words_and_its_representations(page, tmp_path):
    table = sentences()
    table.loc[7] = [f"<b>{table['note'][7]}</b>", "animals"]
    table.to_csv(tmp_path / "notes.csv", index=False)
    page.goto("")
    upload(page, tmp_path / "notes.csv")
    page.get_by_role("link", name="Why", exact=True).click()
    expect(page.locator("#why-table .ag-row[row-index='0']")).to_contain_text(table["note"][7])
    with page.expect_download() as download:
        page.locator("#why-export").click()
    assert pd.read_csv(download.value.path())["text"][0] == table["note"][7]

    page.locator(".why-head").get_by_role("link", name="Features").click()
    expect(page.locator(".why-words").first).to_contain_text("horse")
    page.locator(".why-head").get_by_role("link", name="Representations").click()
    expect(page.locator(".why-ways").first).to_contain_text("1words")
    assert traces(page, "why-ways-map")[-1]["hovertext"][0].startswith("words")
