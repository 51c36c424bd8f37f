"""Django admin, the operator's back door. Labels are not in it, because they change only through services."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from annotation.models import Membership, Project, User

admin.site.site_header = "labelapp"
admin.site.register(User, UserAdmin)


class MembershipInline(admin.TabularInline[Membership, Project]):
    model = Membership
    extra = 0


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    list_display = ("slug", "name", "created_at")
    readonly_fields = ("current_model", "grader", "created_at")
    inlines = (MembershipInline,)
