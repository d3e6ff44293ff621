"""What tests do on a page, or on a part of one."""

# It brings a view to think that crawls may have brought something.
RETURN_TO_TAB = "document.dispatchEvent(new Event('visibilitychange'))"


def click(scope, name, role="button"):
    scope.get_by_role(role, name=name, exact=True).click()


def see(scope, text):
    scope.get_by_text(text).first.wait_for()


def show(page, client, view):
    page.goto(f"{client.url}/#/default/{view}")
