import numpy as np
import openpyxl
import pandas as pd
from browsing import start_upload, upload
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> Größe.cm"


def table(rows=60):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 1,
            HOSTILE: random.normal(size=rows).round(2),
            "weight": random.normal(size=rows).round(2),
            "site": np.resize(["north", "south"], rows),
            "class": np.resize(["ant", "bee", "wasp"], rows),
        }
    )


def open_data_page(page, path, readable=True):
    if "/data" not in page.url:
        page.goto("data")
    (upload if readable else start_upload)(page, path)
    expect(page.locator(".chip.current")).to_contain_text(path.name)
    if not readable:
        expect(page.locator("#data-status")).to_contain_text("Not measured yet")


def control(page, title):
    expect(page.locator("#data-cards")).not_to_contain_class("stale")
    return page.get_by_role("group", name=title, exact=True)


def pick(page, title, option):
    control(page, title).locator("button").first.click()
    page.locator(".dash-dropdown-content").get_by_text(option, exact=True).click()


def test_roles_are_explained_and_can_be_changed_and_undone(page, tmp_path):
    table().to_csv(path := tmp_path / "insects.csv", index=False)
    open_data_page(page, path)
    reading = page.locator("#reading")
    expect(page.locator("#data-columns .names")).to_contain_text(HOSTILE)
    expect(page.locator("#data-columns img")).to_have_count(0)
    expect(page.locator("#data-columns .reasons")).to_contain_text("Its name suggests a label")
    expect(page.locator("#data-limits")).to_contain_text("500 MB a file")

    pick(page, f"Role of {HOSTILE}", "Ignore")
    expect(reading).to_contain_text("2 features")
    pick(page, "Role of site", "Label")
    expect(reading).to_contain_text("label site")
    expect(control(page, "Role of class")).to_contain_text("Category")
    page.go_back()
    expect(reading).to_contain_text("2 features, label class")

    pick(page, "Classes to include", "ant (20)")
    page.locator(".dash-dropdown-content").get_by_text("wasp (20)").click()
    page.keyboard.press("Escape")
    expect(reading).to_contain_text("40 rows")
    page.get_by_role("button", name="Guess everything again").click()
    expect(reading).to_contain_text("60 rows, 3 features")

    page.get_by_role("radio", name="Standardised").check()
    expect(reading).to_contain_text("standardised")
    page.locator("#data-seed").fill("7")
    page.keyboard.press("Enter")
    page.wait_for_url("**seed=7**")


def test_files_that_need_a_choice(page, tmp_path):
    """One visit, since loading the page costs as much as each of these."""
    split_a_continuous_label(page, tmp_path)
    settle_an_ambiguous_file(page, tmp_path)
    choose_another_sheet(page, tmp_path)
    page_through_a_wide_table(page, tmp_path)


def split_a_continuous_label(page, tmp_path):
    table()[[HOSTILE, "weight"]].assign(target=np.arange(60) * 1.5).to_csv(
        path := tmp_path / "prices.csv", index=False
    )
    open_data_page(page, path)
    expect(control(page, "Predict")).to_contain_text("A number")
    page.get_by_role("button", name="Split at the median, 44.25").click()
    expect(page.locator("#data-sizes")).to_contain_text("<= 44.25 (30) and > 44.25 (30)")
    control(page, "or at a threshold").locator("input").fill("500")
    page.keyboard.press("Enter")
    expect(page.locator("#data-split-problem")).to_contain_text("from 0 to 88.5. Nothing was changed.")
    control(page, "or at a threshold").locator("input").fill("30,5")
    page.keyboard.press("Enter")
    expect(page.locator("#data-sizes")).to_contain_text("> 30.5 (39) and <= 30.5 (21)")
    expect(page.locator("#reading")).to_contain_text("label target")
    expect(page.locator("#data-split-problem")).to_be_hidden()


def settle_an_ambiguous_file(page, tmp_path):
    rows = [f"1,{100 + 7 * row};{'ab'[row % 2]}" for row in range(30)]
    (path := tmp_path / "ambiguous.csv").write_text("\n".join(["size;class", *rows]), "utf-8")
    open_data_page(page, path, readable=False)
    expect(page.locator("#data-status")).to_contain_text("decimals or thousands")
    pick(page, "Decimal mark", "Comma")
    expect(page.locator("#reading")).to_contain_text("30 rows")
    pick(page, "Header", "No")
    expect(page.locator("#reading")).to_contain_text("31 rows")
    pick(page, "Separator", "Comma")
    expect(page.locator("#data-columns")).to_contain_text("100;a")


def choose_another_sheet(page, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, 60), (book.create_sheet("Later"), 45)):
        for row in [list(table()), *table(rows).to_numpy().tolist()]:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    open_data_page(page, path)
    pick(page, "Sheet", "Later")
    expect(page.locator("#reading")).to_contain_text("45 rows")


def page_through_a_wide_table(page, tmp_path):
    genes = pd.DataFrame(np.random.default_rng(0).random((8, 320)).round(2)).add_prefix("gene")
    genes.assign(label=["a", "b"] * 4).to_csv(path := tmp_path / "wide.csv", index=False)
    open_data_page(page, path)
    names, pager = page.locator("#data-columns .names"), page.locator("#data-pager")
    expect(pager).to_contain_text("1–25 of 321")
    pager.get_by_text("Next").click()
    expect(names).to_contain_text("gene49")
    page.locator("#data-find").fill("GENE160")
    page.keyboard.press("Enter")
    expect(names).to_have_text("gene160")
    pick(page, "Role of gene160", "Ignore")
    expect(page.locator("#reading")).to_contain_text("319 features, label label, gene160 ignored")


def test_a_notice_leads_to_its_control_and_roles_beside_the_features_are_chosen(page, tmp_path):
    rows = (
        table()
        .drop(columns=HOSTILE)
        .assign(
            weight=[-999, *np.arange(59) / 4],
            seen=pd.date_range("2024-01-05", periods=60).strftime("%d/%m/%Y"),
            note=[f"found under the old oak on day {at}" for at in range(60)],
            photo=np.random.default_rng(0).random((60, 8)).tolist(),
        )
    )
    rows.to_json(path := tmp_path / "insects.jsonl", orient="records", lines=True)
    open_data_page(page, path)
    reading = page.locator("#reading")
    expect(reading).to_contain_text("2 features, text in note, vectors in photo, label class")
    page.locator("#data-cards [data-code=sentinel]").get_by_text("Count it as missing").click()
    expect(control(page, "Values that mean missing")).to_contain_class("pointed")
    page.get_by_role("button", name="Count -999 as missing").click()
    expect(control(page, "Values that mean missing").locator("input")).to_have_value("-999")
    expect(page.locator("#data-cards [data-code=sentinel]")).to_have_count(0)

    pick(page, "Group (subject)", "site")
    expect(reading).to_contain_text("group site")
    pick(page, "Role of seen", "Time")
    expect(control(page, "Time")).to_contain_text("seen")
    pick(page, "Group (subject)", "None")
    expect(reading).to_contain_text("2 features, text in note, vectors in photo, label class, time seen")


def test_labels_that_look_alike_are_merged_or_kept_apart_in_one_click(page, tmp_path):
    rows = table().assign(**{"class": np.resize(["Yes", "Y", "No"], 60)})
    rows.to_csv(path := tmp_path / "answers.csv", index=False)
    open_data_page(page, path)
    question = page.locator("#data-cards [data-code=label-spellings]")
    expect(question).to_contain_text("'Yes' and 'Y'")
    page.locator("#data-merge").click()
    expect(page.locator("#data-sizes")).to_contain_text("2 classes: Yes (40)")
    page.locator("#data-keep-apart").click()
    expect(page.locator("#data-sizes")).to_contain_text("3 classes")
    expect(question).to_have_count(0)
