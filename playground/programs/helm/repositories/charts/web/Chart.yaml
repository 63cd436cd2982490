apiVersion: v2
name: web
description: A one-page site, served by nginx
version: 1.2.0
appVersion: "1.29"
keywords: [nginx, http]
