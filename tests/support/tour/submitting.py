"""A page's forms, as a browser would send them."""

from werkzeug.datastructures import MultiDict

from tests.support.clients import page_of

TYPED = "textarea[name], input[name]:is(:not([type]), [type=text], [type=search])"


def fields_of(form):
    """What the form sends if nothing is touched and its first button is pressed."""
    fields = MultiDict()
    for control in form.select(":is(input, select, textarea)[name]:not([disabled], [form])"):
        kind = control.get("type", control.name)
        if kind == "select":
            chosen = control.select_one("option[selected]") or control.option
            value = chosen and chosen.get("value", chosen.text.strip())
        elif kind in ("radio", "checkbox"):
            value = control.get("value", "on") if control.has_attr("checked") else None
        elif kind == "textarea":
            value = control.text.removeprefix("\n")
        else:
            value = None if kind == "file" else control.get("value", "")
        if value is not None:
            fields.add(control["name"], value)
    if (button := form.select_one("button:not([type=button])")) and button.get("name"):
        fields.add(button["name"], button.get("value", ""))
    return fields


def answer_to(form, text):
    """Some answer to a question of any type, right or wrong."""
    fields = fields_of(form)
    for choice in reversed(form.select("input[type=radio], input[type=checkbox]")):
        fields[choice["name"]] = choice["value"]
    for place, menu in enumerate(form.select("select[name]")):
        options = [value for one in menu("option") if (value := one.get("value", one.text.strip()))]
        fields[menu["name"]] = options[place % len(options)]
    for box in form.select(f"{TYPED}, input[type=number]"):
        is_number = "number" in f"{box.get('type')} {box.get('class')} {box.find_parent('label')}"
        fields[box["name"]] = "90" if is_number else text
    return fields


def file_name(name, extension):
    """As a browser writes it. A backslash would make a folder of what stands before it."""
    return f"{name}.{extension}".translate({34: "%22", 10: "%0A", 13: "%0D", 92: None})


def send(client, url, **fields):
    """Posts what must be accepted, and gives the URL that it leads to."""
    reply = client.post(url, data=fields)
    assert reply.status_code == 303, (
        url,
        [one.text for one in page_of(reply).select("[role=alert]")],
    )
    return reply.location.partition("notice=")[0].rstrip("?&")
