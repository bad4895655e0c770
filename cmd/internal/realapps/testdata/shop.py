"""A Django project in one file: the stock admin over a small shop."""

import sys

import django
from django.apps import AppConfig, apps
from django.conf import settings
from django.core.management import call_command

settings.configure(
    DEBUG=True,
    SECRET_KEY="only for tests on loopback",
    ROOT_URLCONF="shop",
    STATIC_URL="/static/",
    TIME_ZONE="UTC",
    USE_TZ=True,
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.sqlite3"}},
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")),
        "shop.Shop",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)


class Shop(AppConfig):
    name = "shop"
    path = "."


urlpatterns = []


def define():
    """Models can be declared only once Django is set up."""
    from django.contrib import admin
    from django.db import models
    from django.urls import path

    class Customer(models.Model):
        name = models.CharField(max_length=80)
        email = models.EmailField(unique=True)
        active = models.BooleanField(default=True)

        class Meta:
            ordering = ("name",)

        def __str__(self):
            return self.name

    class Part(models.Model):
        name = models.CharField(max_length=80)
        price = models.PositiveIntegerField()

        def __str__(self):
            return self.name

    class Order(models.Model):
        title = models.CharField(max_length=80)
        customer = models.ForeignKey(Customer, models.CASCADE)
        status = models.CharField(max_length=9, default="new", choices=[(s, s.title()) for s in ("new", "paid", "sent")])
        notes = models.TextField(blank=True)
        changed = models.DateTimeField(auto_now=True)

        def __str__(self):
            return self.title

        def total(self):
            return sum(line.part.price * line.quantity for line in self.line_set.all())

    class Line(models.Model):
        order = models.ForeignKey(Order, models.CASCADE)
        part = models.ForeignKey(Part, models.PROTECT)
        quantity = models.PositiveIntegerField(default=1)

        def __str__(self):
            return f"{self.quantity} of {self.part}"

    class Lines(admin.TabularInline):
        model = Line
        extra = 1

    @admin.action(description="Mark as sent")
    def send(model_admin, request, orders):
        model_admin.message_user(request, f"Orders sent: {orders.update(status='sent')}.")

    admin.site.register(Customer, list_display=("name", "email", "active"), search_fields=("name",))
    admin.site.register(Part, list_display=("name", "price"), list_editable=("price",))
    admin.site.register(
        Order,
        list_display=("title", "customer", "status", "total", "changed"),
        list_filter=("status",),
        search_fields=("title",),
        autocomplete_fields=("customer",),
        readonly_fields=("total",),
        inlines=[Lines],
        actions=[send],
    )
    urlpatterns.append(path("admin/", admin.site.urls))


def install(user, password):
    from django.db import connection

    call_command("migrate", verbosity=0)
    customer, part, order, line = (apps.get_model("shop", name) for name in ("Customer", "Part", "Order", "Line"))
    with connection.schema_editor() as editor:
        for model in (customer, part, order, line):
            editor.create_model(model)
    apps.get_model("auth", "User").objects.create_superuser(user, f"{user}@example.test", password)
    for title, name, item, price in (
        ("Winter set", "Ada Byron", "Tyre", 375),
        ("Track day", "Grace Hopper", "Brake disc", 120),
        ("Spares", "Alan Turing", "Oil filter", 15),
    ):
        buyer = customer.objects.create(name=name, email=f"{name.split()[0].lower()}@example.test")
        line.objects.create(
            order=order.objects.create(title=title, customer=buyer),
            part=part.objects.create(name=item, price=price),
            quantity=4,
        )


def main():
    django.setup()
    define()
    if sys.argv[1] == "install":
        install(*sys.argv[2:])
    else:
        call_command("runserver", sys.argv[2], use_reloader=False)
