from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_true_records_of_members")]

    operations = [migrations.DeleteModel(name="Chunk")]
