import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierDraft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "occasion",
                    models.CharField(
                        choices=[
                            ("published", "The published files"),
                            ("published-before", "Files that were published earlier"),
                            ("replacing", "Before a zip replaced all files"),
                            ("restoring", "Before going back to an earlier draft"),
                            ("removing", "Before a file or a language was removed"),
                            ("commands", "Before commands or starting files were replaced"),
                            ("goals", "Before goals were removed"),
                            ("overwriting", "Before one tab overwrote what another had saved"),
                        ],
                        max_length=20,
                    ),
                ),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "exercise",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="earlier", to="authoring.exercise"
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="EarlierFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=1000)),
                ("content", models.BinaryField()),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="authoring.earlierdraft"
                    ),
                ),
            ],
        ),
    ]
