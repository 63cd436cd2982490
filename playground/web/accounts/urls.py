from django.urls import path

from playground.web.accounts import instructors, views

urlpatterns = [
    path("sign-up/", views.sign_up, name="sign-up"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change-password"),
    path("account/set-aside/<uuid:attempt_id>/", views.bring_back, name="bring-back"),
    path("account/left-work/<int:link_id>/", views.take_left_work, name="take-left-work"),
    path("account/delete/", views.delete, name="delete-account"),
    path("set-password/<slug:token>/", instructors.set_password, name="set-password"),
    path("teach/invitations/", instructors.invitations, name="invitations"),
    path("teach/invitations/<int:link_id>/withdraw/", instructors.withdraw_invitation, name="withdraw-invitation"),
    path("invitation/<slug:token>/", instructors.invitation, name="invitation"),
]
